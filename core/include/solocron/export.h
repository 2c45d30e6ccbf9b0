#pragma once

#define SOLOCRON_API __attribute__((visibility("default")))
