# Builds a layer for `sam build`, with no Docker and on any machine. It needs only make and python3.
# A layer's Makefile sets PINS, a command that prints its requirements, and UNUSED, the files of theirs to leave out.

LAYERS := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
ROOT := $(abspath $(LAYERS)..)

UV := $(ROOT)/.tools/uv/bin/uv

# The local stack names its own interpreter, to build for the machine that it runs on.
ifdef LAYER_INTERPRETER
PYTHON := $(LAYER_INTERPRETER)
TARGET := --python "$(PYTHON)" --python-version $(lastword $(shell "$(PYTHON)" --version))
else
PYTHON := 3.13
ARCHITECTURE ?= $(if $(shell grep -s 'Architectures: \[x86_64' "$(ROOT)/template.yaml"),x86_64,aarch64)
TARGET := --python "$(ROOT)/.tools/uv" --python-version $(PYTHON) --python-platform $(ARCHITECTURE)-manylinux_2_34
endif

KEY := $(firstword $(shell { echo '$(TARGET) $(UNUSED)'; $(PINS); cat "$(LAYERS)layer.mk"; } | cksum))
LIBRARIES := $(ROOT)/.tools/layers/$(KEY)

# Lambda cannot write bytecode, so without it every cold start compiles. Zipping changes file times, hence the hash mode.
# uv fetches the Python if it must, and PYENV_VERSION lets it see one that pyenv holds. olefile2 is for Python 2.
COMPILE = PYENV_VERSION=3.13 "$(UV)" run --quiet --no-project --isolated --python "$(PYTHON)" \
	python -m compileall -q -j 0 -x olefile2 --invalidation-mode unchecked-hash

layer: libraries
	mkdir -p "$(ARTIFACTS_DIR)/python"
	cp -R "$(LIBRARIES)/." "$(LAYERS)core/docsluice" "$(ARTIFACTS_DIR)/python"
	find "$(ARTIFACTS_DIR)/python/docsluice" -name __pycache__ -prune -exec rm -r {} +
	$(COMPILE) "$(ARTIFACTS_DIR)/python/docsluice" || echo "No Python $(PYTHON): cold starts will be slower." >&2

# botocore describes some 400 services, and lists them all at each cold start. Add one here before you call it.
SERVICES := dynamodb events s3 secretsmanager sqs stepfunctions

# Kept between builds, and moved into place whole so that a build that is cut off leaves no half.
libraries: uv
	test -d "$(LIBRARIES)" || { \
		mkdir -p "$(ROOT)/.tools/layers" && fresh=$$(mktemp -d "$(LIBRARIES).XXXXXX") && \
		{ $(PINS); } | "$(UV)" pip install --quiet --no-deps --requirement - --target "$$fresh" $(TARGET) && \
		find "$$fresh/botocore/data" -mindepth 1 -maxdepth 1 -type d $(SERVICES:%=! -name %) -exec rm -r {} + && \
		(cd "$$fresh" && rm -rf bin pylopdf_fonts_zh_cn/NotoSerifSC-Regular.otf $(UNUSED)) && chmod 755 "$$fresh" && \
		if test -d "$(LIBRARIES)"; then rm -r "$$fresh"; else mv "$$fresh" "$(LIBRARIES)"; fi; }
	test -f "$(LIBRARIES).compiled" || ! $(COMPILE) "$(LIBRARIES)" || touch "$(LIBRARIES).compiled"

uv:
	test -x "$(UV)" || { python3 -m venv "$(ROOT)/.tools/uv" && "$(ROOT)/.tools/uv/bin/pip" install --quiet uv==0.14.0; }

.PHONY: layer libraries uv
