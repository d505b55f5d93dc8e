"""One fitter for every mixed model: maximum likelihood under the Laplace approximation."""
