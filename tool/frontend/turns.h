// Units are parsed side by side, but reach the linker and the user's screen one at a time, in the order of
// the command line. So neither the program nor the messages depend on which thread is faster, and a thread
// holds one syntax tree at most.
#pragma once

#include <condition_variable>
#include <mutex>

namespace frontend {

class Turns {
  public:
    // Returns once all earlier units have had theirs. The turn lasts until `pass`.
    void await(size_t unit) {
        std::unique_lock lock(mutex);
        passed.wait(lock, [&] { return current == unit; });
    }

    void pass() {
        std::lock_guard lock(mutex);
        current++;
        passed.notify_all();
    }

  private:
    std::mutex mutex;
    std::condition_variable passed;
    size_t current = 0;
};

} // namespace frontend
