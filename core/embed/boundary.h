#pragma once

#include "base/error.h"

#include <string_view>

namespace solocron::embed {

inline QString fromUtf8(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

/// Turns an InputError into the exception that the public headers promise.
template <typename F>
auto checkingInput(F work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw std::invalid_argument(error.what());
    }
}

} // namespace solocron::embed
