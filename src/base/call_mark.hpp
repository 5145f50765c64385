// Notes which CUDA call a thread is in, for when it hangs or crashes there. It costs two stores.
#pragma once

namespace cuconform {

struct CallSite {
  // As in the source.
  const char* text;
  const char* file;
  int line;
};

// Null between calls. Signal handlers read it.
inline constinit thread_local const CallSite* volatile current_call = nullptr;

class CallMark {
 public:
  explicit CallMark(const CallSite* site) : outer_(current_call) { current_call = site; }
  CallMark(const CallMark&) = delete;
  CallMark& operator=(const CallMark&) = delete;
  ~CallMark() { current_call = outer_; }

 private:
  const CallSite* outer_;
};

}  // namespace cuconform

// Lasts to the end of the full expression.
#define CUCONFORM_MARK(text)                                               \
  ::cuconform::CallMark([] {                                               \
    static constexpr ::cuconform::CallSite site{text, __FILE__, __LINE__}; \
    return &site;                                                          \
  }())

// For a call that no check wraps. It has the call's value.
#define CUDA_CALL(...) (CUCONFORM_MARK(#__VA_ARGS__), __VA_ARGS__)
