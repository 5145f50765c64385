#include "report/fleet/forms.hpp"
#include "report/fleet/sections.hpp"

namespace cuconform {

void show_fleet(Screen& screen, const Fleet& fleet) {
  for (const FleetSection& section : fleet_sections(fleet)) {
    screen.gap();
    screen.paragraph(section.title);
    for (const FleetItem& item : section.items) {
      if (item.verdict) {
        screen.heading(*item.verdict, item.title);
      } else {
        screen.paragraph(item.title, 2);
      }
      screen.fields(item.fields, item.verdict ? 2 : 4);
    }
  }
  if (!fleet.models.empty()) {
    screen.gap();
    screen.table(model_table(fleet));
  }
  screen.gap();
  screen.heading(fleet.verdict, fleet_headline(fleet));
}

}  // namespace cuconform
