# The OCR function's only layer: docsluice, the models and their runtime. Beside the core layer it would pass Lambda's
# 250 MB, so it takes just those of the core's libraries that a task loads, at the core's versions.

HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))

FROM_CORE := annotated-types aws-lambda-powertools boto3 botocore chardet jmespath lxml markdown-it-py \
	mdit-py-plugins mdurl olefile pillow pydantic pydantic-core pydantic-settings pylopdf-fonts-zh-cn pypdfium2 \
	python-dateutil python-dotenv pyyaml s3transfer six typing-extensions typing-inspection urllib3
PINS := cat "$(HERE)requirements.txt"; grep $(FROM_CORE:%=-e ^%==) "$(HERE)../core/requirements.txt"

# Of rapidocr, only two models stay. ONNX Runtime's Python module does not link to its shared library.
UNUSED := $$(find rapidocr -type f ! -name PP-OCRv6_det_small.onnx ! -name PP-OCRv6_rec_small.onnx) \
	onnxruntime/capi/libonnxruntime.so* $(addprefix onnxruntime/,backend datasets quantization tools transformers) \
	$$(find numpy -name tests -o -name "*.pyi") \
	$(addprefix numpy/,_core/include _core/lib _pyinstaller f2py random/_examples random/lib)

# Models of your own, in layers/ocr/models, are at /opt/models in the function.
build-OcrLayer: layer
	test ! -d "$(HERE)models" || cp -R "$(HERE)models" "$(ARTIFACTS_DIR)"

include $(HERE)../layer.mk
