#include <array>
#include <optional>

#include "fixtures/cuda/other_thread.hpp"
#include "fixtures/gtest/gpu_test.hpp"
#include "fixtures/workloads/async_calls.hpp"
#include "tests/capture/capturing.hpp"

namespace cuconform {
namespace {

enum class Place { origin, fork, other_thread };

struct Situation {
  cudaStreamCaptureMode mode;
  Place place;
};

void in_each_situation(const std::function<void(Situation)>& check) {
  constexpr std::array names{"the origin stream", "a forked stream", "another thread"};
  for (const cudaStreamCaptureMode mode : capture_modes) {
    for (const Place place : {Place::origin, Place::fork, Place::other_thread}) {
      SCOPED_TRACE(testing::Message() << name_of(mode) << ", the call made in "
                                      << names.at(static_cast<std::size_t>(place)));
      report_exceptions([&] { check({mode, place}); });
    }
  }
}

// What a test keeps from one capture to the next.
struct Stage {
  StepLog log;
  DeviceBuffer<> word{1};
  OtherThread thread;
  // Blocking, so that the legacy stream is out of bounds during the capture.
  Stream origin{unsigned{cudaStreamDefault}};
};

// Steps 1 and 2 in a capture that has spread to a second stream and has been joined again.
struct ForkedCapture {
  ForkedCapture(Stage& on, cudaStreamCaptureMode mode) : stage(on), capture(on.origin.get(), mode) {
    stage.log.reset();
    stage.log.enqueue(stage.origin.get(), 1);
    order_after(fork->get(), stage.origin.get(), *event);
    stage.log.enqueue(fork->get(), 2);
    order_after(stage.origin.get(), fork->get(), *event);
  }

  // Returns whether `call`, which throws if it is refused, was accepted.
  bool accepts(Place place, const std::function<void(cudaStream_t)>& call) const {
    try {
      if (place == Place::other_thread) {
        stage.thread.run([&] { call(stage.origin.get()); });
      } else {
        call(place == Place::fork ? fork->get() : stage.origin.get());
      }
      return true;
    } catch (const CudaError&) {
      return false;
    }
  }

  // Either the end fails and gives no graph, or the graph has lost nothing. Returns which.
  bool ends_and_replays() const {
    const CaptureEnd ending = try_end_capture(stage.origin.get());
    CUDA_CHECK(cudaDeviceSynchronize());
    EXPECT_EQ(stage.log.value(), StepLog::untouched) << "captured work ran without a launch";
    if (ending.status != cudaSuccess) {
      EXPECT_EQ(ending.graph.get(), nullptr);
      return false;
    }
    before_launch();
    GraphExec(ending.graph).run(stage.origin);
    EXPECT_EQ(stage.log.value(), StepLog::after({1, 2}));
    return true;
  }

  void expect_streams_usable() const {
    expect_usable(stage.origin, stage.log);
    if (fork) {
      expect_usable(*fork, stage.log);
    }
  }

  Stage& stage;
  std::function<void()> before_launch = [] {};
  std::optional<Event> event{std::in_place};
  std::optional<Stream> fork{std::in_place, cudaStreamDefault};
  Capture capture;
};

CONFORMANCE_CASES(CaptureSweep, CallIsReplayedOrRefused, async_calls(),
                  .promise =
                      "An asynchronous call under capture either returns an error or takes effect "
                      "at launch; the streams work afterwards",
                  .source = "cudaStreamBeginCapture; Programming Guide: Invalidation") {
  NEEDS(needs::cuda(12, param.minor_version));
  if (param.uses_pool) {
    NEEDS_ATTRIBUTE(cudaDevAttrMemoryPoolsSupported);
  }
  CallScene scene(param);
  Stage stage;
  in_each_situation([&](Situation situation) {
    scene.poison();
    ForkedCapture forked(stage, situation.mode);
    forked.before_launch = [&] {
      EXPECT_ALL_EQUAL(scene.target.read(), poison_word) << "\nas the call ran without a launch";
    };
    const bool accepted = forked.accepts(situation.place, [&](cudaStream_t stream) {
      param.enqueue(scene, stream);
      if (stream != stage.origin.get()) {
        order_after(stage.origin.get(), stream, *forked.event);
      }
    });
    const bool replayed = forked.ends_and_replays();
    if (accepted) {
      EXPECT_TRUE(replayed) << "the capture failed though none of its calls did";
      EXPECT_ALL_EQUAL(scene.target.read(), CallScene::payload);
    }
    forked.expect_streams_usable();
  });
}

struct IllegalCall {
  const char* name;
  cudaError_t (*make)(const ForkedCapture&, cudaStream_t);
};

constexpr std::array<IllegalCall, 9> illegal_calls{
    {{"stream_synchronize",
      [](const ForkedCapture&, cudaStream_t stream) {
        return CUDA_CALL(cudaStreamSynchronize(stream));
      }},
     {"stream_query",
      [](const ForkedCapture&, cudaStream_t stream) { return CUDA_CALL(cudaStreamQuery(stream)); }},
     {"device_synchronize",
      [](const ForkedCapture&, cudaStream_t) { return CUDA_CALL(cudaDeviceSynchronize()); }},
     {"event_synchronize",
      [](const ForkedCapture& forked, cudaStream_t) {
        return CUDA_CALL(cudaEventSynchronize(forked.event->get()));
      }},
     {"event_query", [](const ForkedCapture& forked,
                        cudaStream_t) { return CUDA_CALL(cudaEventQuery(forked.event->get())); }},
     {"callback",
      [](const ForkedCapture&, cudaStream_t stream) {
        return CUDA_CALL(
            cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
      }},
     {"legacy_kernel",
      [](const ForkedCapture&, cudaStream_t) {
        return KernelCall(kernels::empty, {}).enqueue(cudaStreamLegacy);
      }},
     {"blocking_copy",
      [](const ForkedCapture& forked, cudaStream_t) {
        return CUDA_CALL(cudaMemcpy(forked.stage.word.data(), forked.stage.log.data(),
                                    forked.stage.word.bytes(), cudaMemcpyHostToDevice));
      }},
     {"second_begin", [](const ForkedCapture&, cudaStream_t stream) {
        return CUDA_CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
      }}}};

// `before_end` is what a program might do first as it unwinds.
void expect_recovery(const IllegalCall& call,
                     const std::function<void(ForkedCapture&)>& before_end) {
  Stage stage;
  in_each_situation([&](Situation situation) {
    ForkedCapture forked(stage, situation.mode);
    EXPECT_FALSE(forked.accepts(
        situation.place, [&](cudaStream_t stream) { CUDA_CHECK(call.make(forked, stream)); }));
    before_end(forked);
    forked.ends_and_replays();
    forked.expect_streams_usable();
  });
}

CONFORMANCE_CASES(
    CaptureSweep, RecoversFromIllegalCall, illegal_calls,
    .promise =
        "An illegal call under capture fails; the capture ends with an error or with all its work, "
        "and the streams work afterwards",
    .source = "Programming Guide: Prohibited and Unhandled Operations, Invalidation") {
  expect_recovery(param, [](ForkedCapture&) {});
}

CONFORMANCE_TEST(
    CaptureSweep, RecoversAfterEndOnFork,
    .promise = "A spoiled capture still ends at its origin after a refused end on a forked stream",
    .source = "Programming Guide: Invalidation") {
  for (const IllegalCall& call : illegal_calls) {
    SCOPED_TRACE(call.name);
    expect_recovery(call, [](ForkedCapture& forked) {
      EXPECT_FAILS(try_end_capture(forked.fork->get()).status);
    });
  }
}

CONFORMANCE_TEST(CaptureSweep, RecoversAfterForkIsDestroyed,
                 .promise =
                     "A spoiled capture still ends at its origin after its event and its joined "
                     "fork are destroyed",
                 .source = "Programming Guide: Invalidation; cudaStreamDestroy") {
  for (const IllegalCall& call : illegal_calls) {
    SCOPED_TRACE(call.name);
    expect_recovery(call, [](ForkedCapture& forked) {
      // Either may report the spoiled capture.
      CUDA_CALL(cudaEventDestroy(forked.event->release()));
      CUDA_CALL(cudaStreamDestroy(forked.fork->release()));
      forked.fork.reset();
    });
  }
}

}  // namespace
}  // namespace cuconform
