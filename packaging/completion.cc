// SPDX-License-Identifier: Apache-2.0
#include "packaging/completion.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "tools/cli/commands.h"

namespace callspan::packaging {
namespace {

using cli::Command;
using cli::Option;

std::vector<Command> AllCommands() {
  std::vector<Command> commands;
  for (const cli::CommandGroup& group : cli::CommandGroups()) {
    commands.insert(commands.end(), group.commands.begin(), group.commands.end());
  }
  return commands;
}

// Empty if it takes a file, or anything.
std::string Values(const Option& option) {
  return absl::StrJoin(option.choices.empty() ? option.suggestions : option.choices, " ");
}

std::string Actions(const Command& command) { return absl::StrJoin(command.actions, " "); }

std::string Quoted(const std::string& text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

std::string ZshOption(const Option& option) {
  const bool has_value = !option.value_name.empty();
  std::string rest = "[" + absl::StrReplaceAll(option.help, {{"[", "\\["}, {"]", "\\]"}}) + "]";
  if (has_value) {
    absl::StrAppend(&rest, option.value_is_optional ? "::" : ":",
                    absl::StrReplaceAll(option.value_name, {{":", "\\:"}}), ":",
                    Values(option).empty() ? "_files" : "(" + Values(option) + ")");
  }
  const char* joint = option.value_is_optional ? "=-" : "=";
  std::string words = Quoted(absl::StrCat("*--", option.name, has_value ? joint : "", rest));
  if (option.letter != '\0') words += " " + Quoted(std::string{'-', option.letter} + rest);
  return words;
}

}  // namespace

std::string BashCompletion() {
  std::string names, options, values;
  for (const Command& command : AllCommands()) {
    absl::StrAppend(&names, " ", command.name);
    absl::StrAppend(&options, "      ", command.name, ") words='--help");
    for (const Option& option : command.options) {
      const bool needs_value = !option.value_name.empty() && !option.value_is_optional;
      absl::StrAppend(&options, " --", option.name, needs_value ? "=" : "");
      if (Values(option).empty()) continue;
      const std::string start = absl::StrCat("'", command.name, " --", option.name);
      absl::StrAppend(&values, "      ", start, "='", needs_value ? " | " + start + "'" : "",
                      ") words=", Quoted(Values(option)), " ;;\n");
    }
    options += "' ;;\n";
    if (command.actions.empty()) continue;
    absl::StrAppend(&values, "      '", command.name,
                    " '*) ((COMP_CWORD == 3)) && words=", Quoted(Actions(command)), " ;;\n");
  }
  return absl::StrReplaceAll(R"(_callspan() {
  local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=
  # Bash makes a word of each "=".
  if [[ $word == = ]]; then
    before+== word=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD-2]}=
  fi
  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    words='@NAMES@'
  elif [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" -- "* ]]; then
    words=
  elif [[ $word == -* ]]; then
    case $command in
@OPTIONS@    esac
  else
    case "$command $before" in
@VALUES@    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
}
complete -o default -F _callspan callspan
)",
                             {{"@NAMES@", names}, {"@OPTIONS@", options}, {"@VALUES@", values}});
}

std::string ZshCompletion() {
  std::string out = "#compdef callspan\n\nlocal -a subcommands=(\n";
  for (const Command& command : AllCommands()) {
    absl::StrAppend(&out, "  ", Quoted(command.name + ":" + command.summary), "\n");
  }
  out += R"()
if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
)";
  for (const Command& command : AllCommands()) {
    absl::StrAppend(&out, "  ", command.name, ")\n    _arguments -S");
    for (const Option& option : command.options)
      absl::StrAppend(&out, " \\\n      ", ZshOption(option));
    if (!command.actions.empty()) {
      absl::StrAppend(&out, " \\\n      '1:operand:' '2:action:(", Actions(command), ")'");
    }
    const bool runs_program = command.operands == cli::Operands::kProgram;
    absl::StrAppend(&out, " \\\n      ", runs_program ? "'*:::program:_normal'" : "'*:file:_files'",
                    " ;;\n");
  }
  return out + "esac\n";
}

std::string FishCompletion() {
  std::string out;
  for (const Command& command : AllCommands()) {
    absl::StrAppend(&out, "complete -c callspan -f -n __fish_use_subcommand -a ", command.name,
                    " -d ", Quoted(command.summary), "\n");
    const std::string start =
        absl::StrCat("complete -c callspan -n '__fish_seen_subcommand_from ", command.name);
    if (!command.actions.empty()) {
      absl::StrAppend(&out, start, "; and test (count (commandline -opc)) = 3' -f -a ",
                      Quoted(Actions(command)), "\n");
    }
    for (const Option& option : command.options) {
      absl::StrAppend(&out, start, "' -l ", option.name);
      if (option.letter != '\0') absl::StrAppend(&out, " -s ", std::string(1, option.letter));
      if (!option.value_name.empty() && !option.value_is_optional) out += " -r";
      if (!Values(option).empty()) absl::StrAppend(&out, " -f -a ", Quoted(Values(option)));
      absl::StrAppend(&out, " -d ", Quoted(option.help), "\n");
    }
  }
  return out;
}

}  // namespace callspan::packaging
