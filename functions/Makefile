# A function is its own folder's code and nothing else: its libraries are in the layer.
build-%:
	cp *.py "$(ARTIFACTS_DIR)"
