#pragma once

// Bad input throws std::invalid_argument, a call out of order std::logic_error, and whatever else
// fails std::runtime_error. Text is UTF-8.

#include <solocron/lock.h>
#include <solocron/log.h>
#include <solocron/node.h>
#include <solocron/run_context.h>
#include <solocron/trigger.h>
