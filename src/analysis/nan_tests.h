#ifndef BURIN_ANALYSIS_NAN_TESTS_H
#define BURIN_ANALYSIS_NAN_TESTS_H

#include "ir/module.h"

/* A module that asks whether a number is a NaN or an infinity expects to meet some. */
bool burin_tests_for_nan(const burin_module *m);

#endif
