// For the tests that a sanitizer slows too much, or whose stack it fills early.
#pragma once

namespace statewave::testing {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

}  // namespace statewave::testing
