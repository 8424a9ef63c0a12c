// SPDX-License-Identifier: Apache-2.0
// The screens.
#ifndef CALLSPAN_TOOLS_TUI_SCREENS_H_
#define CALLSPAN_TOOLS_TUI_SCREENS_H_

#include <memory>

#include "tools/tui/screen.h"

namespace callspan::tui {

std::unique_ptr<Screen> MakeFunctionsScreen(Context& context);
// With `callers`, the tree is that of the callers of the selected function.
std::unique_ptr<Screen> MakeTreeScreen(Context& context, bool callers);
std::unique_ptr<Screen> MakeFlameScreen(Context& context);
std::unique_ptr<Screen> MakeSessionsScreen(Context& context);
std::unique_ptr<Screen> MakeSourceScreen(Context& context);
std::unique_ptr<Screen> MakeInfoScreen(Context& context);
std::unique_ptr<Screen> MakeHelpScreen(Context& context);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_SCREENS_H_
