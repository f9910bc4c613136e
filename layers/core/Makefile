# The layer of every function but the one for OCR: docsluice, its readers' libraries and the providers' SDK.

HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
PINS := cat "$(HERE)requirements.txt"

build-CoreLayer: layer

include $(HERE)../layer.mk
