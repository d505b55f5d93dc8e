# Every model on the published experiments in the folder `collection`; see docs/collection.md.
# Add `--config data=FOLDER` to read the authors' files from a folder, or `languages=[…]` for some.
results: results/collection
experiments: collection
# Accuracy on real words would train each model twice.
holdout: 0
