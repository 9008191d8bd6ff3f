#include "host/report/text/alarms.hpp"

#include <fmt/format.h>

#include "host/report/text/phrases.hpp"
#include "host/report/text/scores.hpp"

namespace sapwood::report {

std::string alarms_text(const ModelFile& file) {
  const format::OperatingPoint* point = file.model().operating_point();
  const std::string normal = point != nullptr ? file.description().classes[point->normal] : "";
  const std::optional<AlarmRecord>& record = file.provenance().alarms;
  if (!record) return point != nullptr ? fmt::format("set between {} and the other classes", normal) : "";
  const std::string rows = row_noun(file) + "s";
  return fmt::format("set for {:.3g}% of false alarms; held out, {} of {} {} raise one{}", 100 * record->rate,
                     percent(record->false_alarms), record->normal_rows,
                     point != nullptr ? fmt::format("{} labelled {}", rows, normal) : "normal " + rows,
                     record->recall ? fmt::format(", and {} of the others", percent(*record->recall)) : "");
}

Json alarms_json(const ModelFile& file) {
  Json json = Json::object();
  if (const format::OperatingPoint* point = file.model().operating_point()) {
    json["normal"] = file.description().classes[point->normal];
    json["alarm_threshold"] = std::int64_t{point->threshold};
  }
  if (const std::optional<AlarmRecord>& record = file.provenance().alarms) {
    json["false_alarms_allowed"] = record->rate;
    json["held_out_normal_rows"] = record->normal_rows;
    json["false_alarms"] = record->false_alarms;
    if (record->recall) json["recall"] = *record->recall;
  }
  return json;
}

}  // namespace sapwood::report
