#include "ir/components.h"
