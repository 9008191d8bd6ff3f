// Times a generated predictor beside TL2cgen's, and writes each one's answers. compare_prediction.py builds and runs
// it.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <type_traits>
#include <vector>

#ifdef CLASSIFY
using Answer = std::int32_t;
#else
using Answer = float;
#endif

extern "C" {
Answer model_predict(const float* row);
void model_predict_batch(const float* rows, std::size_t n_rows, Answer* answers);
// TL2cgen's predict(), under two names. Its rows are unions of a float and an int, which `quantize` overwrites.
void plain_predict(float* row, int raw_scores, float* scores);
void quantize_predict(float* row, int raw_scores, float* scores);
}

namespace {

Answer peer_answer(void (*predict)(float*, int, float*), float* row, std::vector<float>& scores) {
  std::fill(scores.begin(), scores.end(), 0.F);
  predict(row, 1, scores.data());
  if (std::is_floating_point_v<Answer>) return static_cast<Answer>(scores[0]);
  const auto best = std::max_element(scores.begin(), scores.end()) - scores.begin();
  return static_cast<Answer>(scores.size() == 1 ? scores[0] >= 0 : best);
}

}  // namespace

// Arguments: the numbers of rows, features, TL2cgen's scores and repeats. Reads float32 rows. Writes doubles: for each
// repeat and entrant, the seconds and then the answers.
int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const auto argument = [&](int i) { return std::size_t{std::strtoul(argv[i], nullptr, 10)}; };
  const std::size_t n_rows = argument(1);
  const std::size_t width = argument(2);
  std::vector<float> rows(n_rows * width);
  if (std::fread(rows.data(), sizeof(float), rows.size(), stdin) != rows.size()) return 1;
  std::vector<float> scores(argument(3));
  std::vector<float> copy(width);
  std::vector<Answer> answers(n_rows);
  const auto each_row = [&](auto predict) {
    for (std::size_t i = 0; i < n_rows; ++i) answers[i] = predict(&rows[i * width]);
  };
  const auto quantized = [&](const float* row) {
    std::copy_n(row, width, copy.data());
    return peer_answer(quantize_predict, copy.data(), scores);
  };
  const std::function<void()> entrants[] = {
      [&] { each_row([&](float* row) { return peer_answer(plain_predict, row, scores); }); },
      [&] { each_row(quantized); },
      [&] { each_row(model_predict); },
      [&] { model_predict_batch(rows.data(), n_rows, answers.data()); },
  };
  for (std::size_t repeats = argument(4); repeats > 0; --repeats) {
    for (const auto& entrant : entrants) {
      std::fill(answers.begin(), answers.end(), -1);
      const auto start = std::chrono::steady_clock::now();
      entrant();
      std::vector<double> out = {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
      out.insert(out.end(), answers.begin(), answers.end());
      std::fwrite(out.data(), sizeof(double), out.size(), stdout);
    }
  }
}
