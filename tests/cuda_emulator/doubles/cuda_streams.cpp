// The CUDA runtime's streams, events and graphs. A graph is the list that one stream captured.

#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/streams.hpp"

using namespace undula::emulator;

// NOLINTBEGIN(readability-identifier-naming): types and parameters keep CUDA's names.
struct CUevent_st {
  Marker marker;  ///< Without a queue until it is recorded.
};

struct CUgraph_st {
  std::vector<Work> work;
};

struct CUgraphExec_st {
  std::vector<Work> work;
};

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return api_call([&] { *pStream = create_stream((flags & cudaStreamNonBlocking) == 0); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call_despite_fault([&] { destroy_stream(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call([&] {
    forbid_in_capture(stream, "cudaStreamSynchronize");
    ++counters.host_waits;
    finish(mark(stream));
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return api_call([&] { *event = new CUevent_st; });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call_despite_fault([&] { delete event; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call([&] {
    require(!queue_of(stream)->capture, cudaErrorNotSupported,
            "events are not emulated during stream capture");
    event->marker = mark(stream);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call([&] {
    if (event->marker.queue) {
      forbid_in_capture(stream, "waiting for an event from outside the capture");
      enqueue_wait(stream, event->marker);
    }
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&] {
    forbid_in_any_capture("cudaEventSynchronize");
    ++counters.host_waits;
    if (event->marker.queue) {
      finish(event->marker);
    }
  });
}

cudaError_t cudaEventElapsedTime(float* /*ms*/, cudaEvent_t /*start*/, cudaEvent_t /*end*/) {
  return api_call([] { require(false, cudaErrorNotSupported, "the emulator keeps no time"); });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call([&] {
    Queue& queue = *queue_of(stream);
    require(&queue != queue_of(nullptr).get(), cudaErrorStreamCaptureUnsupported,
            "the legacy default stream cannot be captured");
    require(!queue.capture, cudaErrorIllegalState, "the stream is already being captured");
    queue.capture = Capture{mode, std::this_thread::get_id(), {}, {}};
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  *pGraph = nullptr;
  return api_call([&] {
    std::optional<Capture> capture;
    capture.swap(queue_of(stream)->capture);
    if (!capture) {
      throw Finding{cudaErrorIllegalState, "the stream is not being captured"};
    }
    require(capture->broken_by.empty(), cudaErrorStreamCaptureInvalidated,
            "the capture was invalidated by " + capture->broken_by);
    *pGraph = new CUgraph_st{std::move(capture->work)};
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api_call([&] {
    require(graph != nullptr, cudaErrorInvalidValue, "the graph is null");
    *pGraphExec = new CUgraphExec_st{graph->work};
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api_call([&] {
    require(graphExec != nullptr, cudaErrorInvalidValue, "the graph is null");
    forbid_in_capture(stream, "cudaGraphLaunch");
    for (const Work& work : graphExec->work) {
      enqueue(stream, work);
    }
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call_despite_fault([&] { delete graph; });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return api_call_despite_fault([&] { delete graphExec; });
}
// NOLINTEND(readability-identifier-naming)
