#include "ui/support/driving.h"

[[maybe_unused]] const bool isolated = solocron::test::useApplication(solocron::test::isolatedApplication);
