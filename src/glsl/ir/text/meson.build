ir_sources += files('parser.cpp', 'printer.cpp', 'reader.cpp', 'typing.cpp', 'verifier.cpp')
