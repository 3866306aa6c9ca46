// Each stage of the search on one dense slice of 2x7, beside what the machine can do at all, on one thread.
// Every rate is in bytes of packed slice, except for the machine's own.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <exception>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/search/block_search.hpp"

namespace tilecensus {
namespace {

/// The inputs of the output slice that reads the most at depth 44.
class DenseSlice {
 public:
  DenseSlice() {
    SearchOptions options;
    options.max_depth = depth - 1;
    search_ = std::make_unique<BlockSearch>(Puzzle({2, 7}), options);
    search_->run();
    const SearchContext& context = search_->context();
    const Ball ball = stored_ball(context.store, layout(), depth - 1);
    const SliceId output = std::ranges::max(context.setup.schedule.outputs(depth), {}, [&](SliceId slice) {
      return ball[context.setup.schedule.inputs(slice).back()].decoded_bytes;
    });
    for (const Move& move : context.setup.schedule.moves(layout().blank_cell(output))) {
      const Route route = context.routes.into(output, move);
      const RecordInfo record = ball[route.source()];
      const MemoryRegion& space = spaces_.emplace_back(record.decoded_bytes);
      context.workers.run(
          [&] { inputs.emplace_back(context.workers.worker().load(record, space.bytes()), route); });
    }
  }

  [[nodiscard]] const Layout& layout() const { return search_->context().setup.layout; }
  [[nodiscard]] Chunk first_chunk() const { return inputs.back().first.front(); }

  std::vector<std::pair<PackedSlice, Route>> inputs;

 private:
  static constexpr std::size_t depth = 44;
  std::unique_ptr<BlockSearch> search_;
  std::deque<MemoryRegion> spaces_;
};

/// Times a job that returns how many bytes it handled.
template <class Job>
void measure(benchmark::State& state, Job job) {
  std::size_t bytes = 0;
  while (state.KeepRunning()) {
    bytes += job();
    benchmark::ClobberMemory();
  }
  state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
}

void copy_memory(benchmark::State& state) {
  const std::vector<std::uint8_t> source(256 << 20, 1);
  std::vector<std::uint8_t> target(source.size());
  benchmark::DoNotOptimize(target.data());
  measure(state, [&] { return std::ranges::copy(source, target.begin()).out - target.begin(); });
}

void zstd_alone(benchmark::State& state, const DenseSlice* slice, bool decode) {
  const std::span<const std::uint8_t> content = slice->first_chunk().bytes;
  Zstd zstd;
  std::vector<std::uint8_t> frame(2 * content.size());
  std::vector<std::uint8_t> output(frame.size());
  frame.resize(zstd.compress(content, frame).value());
  measure(state, [&] {
    const bool done = decode ? zstd.decompress(frame, {output.data(), content.size()})
                             : zstd.compress(content, output).has_value();
    return done ? content.size() : 0;
  });
}

void merge_slice(benchmark::State& state, const DenseSlice* slice, Kernel kind) {
  const auto kernel = make_kernels(kind, slice->layout().shape()).kernel;
  BlockSources block_sources(slice->layout().blocks_per_slice(), slice->inputs.size());
  ChunkBuffer space(chunk_capacity(slice->layout()));
  measure(state, [&] {
    block_sources.clear();
    for (const auto& [input, route] : slice->inputs) {
      block_sources.add(input, route);
    }
    std::size_t bytes = 0;
    for (std::span<const BlockId> blocks = block_sources.reached(); !blocks.empty();) {
      const Chunk chunk = kernel->merge(block_sources, blocks, space.whole()).chunk;
      bytes += size_of(chunk).footprint();
      blocks = blocks.subspan(chunk.blocks.size());
    }
    return bytes;
  });
}

void code_slice(benchmark::State& state, const DenseSlice* slice, Coding coding, Kernel kind, bool decode) {
  const CodecTables tables(slice->layout(), kind);
  SliceCodec codec(tables);
  const PackedSlice& chunks = slice->inputs.back().first;
  const SliceId id = slice->inputs.back().second.source();
  std::size_t footprint = 0;
  for (const Chunk chunk : chunks) {
    footprint += size_of(chunk).footprint();
  }
  const MemoryRegion space(footprint);
  std::vector<std::uint8_t> record(2 * footprint);
  const auto encode = [&] {
    codec.begin({id}, coding, record);
    std::size_t length = 0;
    for (const Chunk chunk : chunks) {
      length = codec.add(chunk).value();
    }
    return length;
  };
  const std::size_t length = encode();
  state.counters["size"] = static_cast<double>(length) / static_cast<double>(footprint);
  measure(state, [&] {
    const bool done =
        decode ? codec.decode({record.data(), length}, space.bytes()).has_value() : encode() > 0;
    return done ? footprint : 0;
  });
}

}  // namespace
}  // namespace tilecensus

int main(int argc, char** argv) try {
  using namespace tilecensus;
  benchmark::Initialize(&argc, argv);
  const DenseSlice slice;
  benchmark::RegisterBenchmark("machine/copy", copy_memory);
  for (const bool decode : {false, true}) {
    const std::string way = decode ? "decode" : "encode";
    benchmark::RegisterBenchmark(("machine/zstd-" + way).c_str(), zstd_alone, &slice, decode);
    const auto add = [&](const std::string& name, Coding coding, Kernel kind) {
      benchmark::RegisterBenchmark((way + name).c_str(), code_slice, &slice, coding, kind, decode);
    };
    add("/fast", Coding::fast, Kernel::automatic);
    add("/small", Coding::small, Kernel::automatic);
    add("/brief", Coding::brief, Kernel::automatic);
    for (const Kernel kind : supported_kernels()) {
      add("/voted/" + to_string(kind), Coding::voted, kind);
    }
  }
  for (const Kernel kind : supported_kernels()) {
    benchmark::RegisterBenchmark(("kernel/" + to_string(kind)).c_str(), merge_slice, &slice, kind);
  }
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
