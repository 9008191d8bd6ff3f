#include "sapwood/host/predictor_files.hpp"

#include "sapwood/codegen/error.hpp"
#include "sapwood/host/output_file.hpp"

namespace sapwood {

namespace fs = std::filesystem;

GenerateOptions PredictorChoice::resolve(const ModelFile& file, const std::string& stem) const {
  const std::optional<BudgetRecord>& record = file.provenance().budget;
  GenerateOptions options;
  options.name = name.empty() ? default_name(stem) : name;
  options.layout = layout == Layout::automatic && record ? record->budget.layout : layout;
  options.input = input.value_or(record ? record->budget.input : Element::float32);
  return options;
}

Cpu default_cpu(const ModelFile& file) {
  const std::optional<BudgetRecord>& record = file.provenance().budget;
  return record ? record->budget.cpu : Cpu::host;
}

fs::path header_for(const fs::path& output) {
  const std::string ending = output.extension().string();
  if (ending == ".h" || ending == ".hpp" || ending == ".hh" || output == "-") return output;
  if (ending == ".c" || ending == ".cpp" || ending == ".cc" || ending == ".cxx") {
    return fs::path(output).replace_extension(".h");
  }
  throw Error("end the output's name in .h for one header, or in .c or .cpp for a source file and its header");
}

Layout write_predictor(const ModelFile& file, const PredictorChoice& choice, const fs::path& output,
                       const Matrix& test_rows) {
  const fs::path header = header_for(output);
  GenerateOptions options = output == "-" ? choice.resolve(file) : choice.resolve(file, header.stem());
  if (header != output) options.header_name = header.filename();
  options.test_rows = test_rows;
  const GeneratedCode code = generate(file.model(), file.description(), options);

  OutputFile header_file(header);
  header_file.write(code.header);
  header_file.flush();
  if (header != output) write_file(output, code.source);
  header_file.commit();
  return code.layout;
}

}  // namespace sapwood
