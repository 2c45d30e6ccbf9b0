#pragma once

#include <memory>

namespace solocron::client {

/// Like std::optional, for a large value that is seldom there: while empty, it is the size of a pointer.
template <typename T>
class HeapOptional {
public:
    HeapOptional() = default;
    HeapOptional(const HeapOptional& other) : value_(other ? std::make_unique<T>(*other) : nullptr) {}
    HeapOptional(HeapOptional&&) noexcept = default;
    ~HeapOptional() = default;

    HeapOptional& operator=(HeapOptional other) noexcept {
        value_ = std::move(other.value_);
        return *this;
    }

    T& emplace(T value = {}) { return *(value_ = std::make_unique<T>(std::move(value))); }
    void reset() { value_.reset(); }

    explicit operator bool() const { return value_ != nullptr; }
    const T& operator*() const { return *value_; }
    const T* operator->() const { return value_.get(); }
    T* operator->() { return value_.get(); }

private:
    std::unique_ptr<T> value_;
};

} // namespace solocron::client
