"""The parts of generate.py. Each uses those before: vocabulary, expressions, statements,
methods, program. Loops stands alone."""
