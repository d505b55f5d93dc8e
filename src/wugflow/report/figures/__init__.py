"""The figures, in Vega-Lite."""
