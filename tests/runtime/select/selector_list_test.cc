// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/select/select_hosted.h"
#include "tests/runtime/select/selecting.h"
#include "tests/support/temp_dir.h"

namespace callspan::select {
namespace {

using Strings = std::vector<std::string>;

constexpr char kGetInt[] = "_ZN2db5Table3getEi";
constexpr char kGetConst[] = "_ZNK2db5Table3getEPKc";
constexpr char kPushBack[] = "_ZNSt6vectorIiSaIiEE9push_backERKi";
constexpr char kTakesString[] = "_Z4takeRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
constexpr char kLambda[] = "_ZZN2db3runEvENKUliE_clEi";

void ExpectSelection(const std::string& symbol, const Strings& matching, const Strings& others) {
  for (const std::string& text : matching)
    EXPECT_TRUE(Matches(text, symbol)) << text << " " << symbol;
  for (const std::string& text : others)
    EXPECT_FALSE(Matches(text, symbol)) << text << " " << symbol;
}

TEST(Selector, NamesScopesAndWildcards) {
  ExpectSelection(kGetInt,
                  {"db::Table::get", "::db::Table::get", "db", "db::", "db::Table", "db::*",
                   "*::get", "*", "*Tab*", "db :: Table", "_ZN2db*", "x, db ,y"},
                  {"get", "Table::get", "db::get", "d", "db::Tab", "db::Table::ge", "*int*", "DB",
                   "\"db::*\"", "x db"});
  ExpectSelection("file", {"file"}, {"file::open"});
  ExpectSelection("_ZN4file4openEv", {"file::open", "file"}, {"file:open"});
}

TEST(Selector, Signatures) {
  ExpectSelection(kGetConst,
                  {"db::Table::get(char const*)", "db::Table::get( const char * ) const",
                   "int db::Table::get(const char *const)", "char *db::Table::get(const char*)",
                   "*(*)", "*::get(*char*)"},
                  {"db::Table::get(int)", "db::Table::get(char*)", "db::Table::get()", "*nst"});
  ExpectSelection(kGetInt, {"db::Table::get(int32_t)"},
                  {"db::Table::get(int) const", "db::Table::get(int*)"});
  ExpectSelection("_Z1fPKci", {"f(const char*, int)", "f(*, int)"}, {"f(const char*)"});
  ExpectSelection("_Z1fv", {"f()", "f(void)", "f(*)"}, {"f(int)"});
  ExpectSelection("_Z1fjm", {"f(unsigned, std::size_t)", "f(unsigned int, unsigned long int)"}, {});
  ExpectSelection("_Z1fPFviE", {"f(void (*)(int))"}, {"f(void (*)(long))"});
  ExpectSelection(kTakesString, {"take(const std::string&)", "take(std::string const &)"},
                  {"take(std::string)", "std"});
}

TEST(Selector, OptionalParts) {
  ExpectSelection(kPushBack,
                  {"std::vector", "std::vector<int>::push_back", "std::vector<*>::push_back",
                   "std::vector<int,std::allocator<int>>", "*vector<int>*"},
                  {"std::vector<long>", "*allocator*"});
  ExpectSelection("_ZNK2db2v11T4nameB5cxx11Ev", {"db::T::name", "db::v1", "db::T::name[abi:cxx11]"},
                  {"db::v2"});
  ExpectSelection("_ZN2v83runEv", {"v8::run"}, {"run"});
  ExpectSelection("_ZN12_GLOBAL__N_14anonEi",
                  {"(anonymous namespace)::anon", "{anonymous}::anon", "(anonymous namespace)"},
                  {});
  ExpectSelection("_Z1fi.cold", {"f", "f(int)", "_Z1fi", "f.cold"}, {"*cold*", "f.part.0"});
}

TEST(Selector, CxxModulesMayBeLeftOut) {
  ExpectSelection("_ZN3geoW6shapes4areaEi", {"geo::area", "geo", "geo::area@shapes(int)"},
                  {"geo::area@other", "*shapes*"});
  ExpectSelection("_Z4drawN3geoW6shapes4GridE", {"draw(geo::Grid)", "draw(geo::Grid@shapes)"}, {});
}

TEST(Selector, FortranNamesAndSymbols) {
  ExpectSelection("__solver_MOD_step.isra.0",
                  {"solver::step", "solver", "__solver_MOD_step", "__solver_MOD_*"},
                  {"step", "__solver_MOD_ste"});
  ExpectSelection("MAIN__", {"MAIN", "MAIN__"}, {"main"});
}

TEST(Selector, SignaturesAsCxxfiltPrintsThem) {
  ExpectSelection(kLambda, {"db::run()::{lambda(int)#1}::operator()(int) const"},
                  {"db::run()::{lambda(int)#2}"});
  ExpectSelection("_Z1fSs", {"f(std::string)"}, {"f(int)"});
  ExpectSelection("_ZNKSs4sizeEv", {"std::string::size", "std::basic_string"}, {});
}

TEST(Selector, AFunctionIsNotAScope) {
  ExpectSelection(kLambda, {"db", "db::run::*", "*lambda*"}, {"db::run", "db::run()"});
  ExpectSelection("_ZZ4mainENK3$_0clEv", {"main::*"}, {"main"});
}

TEST(Selector, QuotesMakeAStarLiteral) {
  ExpectSelection("_ZN1TmlEi", {"\"T::operator*\"", "T::\"operator*\"", "T::operator*(int)"}, {});
  ExpectSelection("_ZN1TplEi", {"T::operator*", "T::operator +", "T::operator<, T::operator+"},
                  {"\"T::operator*\"", "T::operator*(int)"});
}

TEST(Selector, FilesAndModules) {
  const std::string file = "/home/me/tests/src/db (old)/table.cc";
  for (const char* text :
       {"file:table.cc", "FILE: *.cc", "file:src/*", "file:src/", "file:tests/src",
        "file:/home/*/table.??", "file:*old*", "file:./db (old)/table.cc"}) {
    EXPECT_TRUE(Matches(text, "f", file)) << text;
  }
  for (const char* text : {"file:able.cc", "file:*.c", "file:test*", "file:/src/*", "module:*"}) {
    EXPECT_FALSE(Matches(text, "f", file)) << text;
  }
  for (const char* text : {"module:libdb.so", "module:libdb", "module:libdb*", "module:/opt/app"}) {
    EXPECT_TRUE(Matches(text, "f", "", "/opt/app/libdb.so.1.2")) << text;
  }
  EXPECT_FALSE(Matches("module:app", "f", "", "/opt/app/libdb.so.1.2"));
}

TEST(SelectorList, RemembersEverySelectorThatMatched) {
  Selectors selectors;
  ASSERT_EQ(selectors.Parse("db, typo(int, int), db::Table::get"), "");
  ASSERT_EQ(selectors.Parse("file:x.c"), "");
  EXPECT_TRUE(selectors.Matches(kGetInt));
  EXPECT_EQ(selectors.Unmatched(), (Strings{"typo(int, int)", "file:x.c"}));
}

TEST(SelectorList, BlankIsUnsetAndEmptyNeverWidens) {
  Selectors selectors;
  ASSERT_EQ(selectors.Parse(" \t"), "");
  EXPECT_FALSE(selectors.is_set());
  ASSERT_EQ(selectors.Parse(",, @/dev/null"), "");
  EXPECT_TRUE(selectors.is_set());
  EXPECT_FALSE(selectors.Matches("main"));
}

TEST(SelectorList, ReadsFilesAsPeopleSaveThem) {
  const test::TempDir directory;
  const std::string path =
      directory.Write("my list.txt",
                      "\xEF\xBB\xBF"
                      "a\r\n\r\n  # (note\r\n\tb , c # why\rf::{lambda#1}\n\"d#\"\xC2\xA0");
  Selectors selectors;
  ASSERT_EQ(selectors.Parse("@ " + path), "");
  EXPECT_EQ(selectors.Unmatched(), (Strings{"a", "b", "c", "f::{lambda#1}", "\"d#\""}));
  EXPECT_EQ(selectors.Files(), Strings{path});
}

TEST(SelectorList, ErrorsNameTheCause) {
  const test::TempDir directory;
  const std::string path = directory.Path("list");
  const auto error_for_file = [&](const std::string& contents) {
    return Selectors().Parse("@" + directory.Write("list", contents));
  };
  EXPECT_EQ(Selectors().Parse("a, f(int, b"),
            "the selector 'f(int, b' has an unpaired bracket or quote");
  EXPECT_EQ(Selectors().Parse("file:"),
            "the selector 'file:' names nothing; give a name or a pattern");
  EXPECT_EQ(Selectors().Parse("@" + path),
            "cannot read the selector file '" + path + "': No such file or directory");
  EXPECT_TRUE(error_for_file("a\r\n\"b\r\n").ends_with("(line 2 of '" + path + "')"));
  EXPECT_TRUE(error_for_file({"\xFF\xFEz\0", 4}).ends_with("save it as UTF-8 text"));
  EXPECT_NE(error_for_file("@" + path).find("includes itself"), std::string::npos);
  EXPECT_NE(Selectors().Parse(Repeat("a", 20000)).find("too long"), std::string::npos);
}

TEST(SelectorList, ThousandsOfSelectorsEachFindTheirOwn) {
  std::string list;
  for (int i = 0; i < 10000; i += 2)
    list += "function_" + std::to_string(i) + (i % 4 == 0 ? "_x," : "_*,");
  Selectors selectors;
  ASSERT_EQ(selectors.Parse(list), "");
  for (int i = 0; i < 20000; ++i) {
    ASSERT_EQ(selectors.Matches("function_" + std::to_string(i) + "_x"), i < 10000 && i % 2 == 0)
        << i;
  }
  EXPECT_EQ(selectors.Unmatched(), Strings{});
}

TEST(SelectorList, ManyWildcardsDoNotBacktrack) {
  const std::string name = Repeat("a", 500);
  const std::string pattern = Repeat("*a", 100) + "b";
  EXPECT_FALSE(Matches(pattern + ",file:" + pattern, name + "ba", name + "ba"));
}

}  // namespace
}  // namespace callspan::select
