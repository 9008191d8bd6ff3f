#include "host/model/merge.hpp"

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "host/core/output_file.hpp"

namespace sapwood::cli {
namespace {

class Merge final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Join forests that were trained apart, each with its own --first-tree or --seed",
                    "sapwood merge first50.sapwood next50.sapwood -o all.sapwood");
    syntax.arguments("MODEL", "The model files", paths_);
    syntax.option("-o,--output", "MODEL", "The model file to write", output_, Syntax::Times::required);
  }

  void run() override {
    check_writable(output_);
    std::vector<ModelFile> parts;
    parts.reserve(paths_.size());
    for (const std::string& path : paths_) parts.push_back(ModelFile::load(path));
    const ModelFile merged = merge(parts);
    write_file(output_, merged.bytes());
    if (output_ != "-") print(report::merge_summary(merged));
  }

 private:
  std::vector<std::string> paths_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace sapwood::cli
