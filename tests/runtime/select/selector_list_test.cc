// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/select/select_hosted.h"
#include "tests/support/temp_dir.h"

namespace callspan::select {
namespace {

using Strings = std::vector<std::string>;

constexpr char kGetInt[] = "_ZN2db5Table3getEi";
constexpr char kGetConst[] = "_ZNK2db5Table3getEPKc";
constexpr char kPushBack[] = "_ZNSt6vectorIiSaIiEE9push_backERKi";
constexpr char kTakesString[] = "_Z4takeRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
constexpr char kLambda[] = "_ZZN2db3runEvENKUliE_clEi";

bool Matches(const std::string& selector, const std::string& symbol, const std::string& file = "",
             const std::string& module = "") {
  Selectors selectors;
  EXPECT_EQ(selectors.Parse(selector), "") << selector;
  return selectors.Matches(symbol, file, module);
}

void ExpectSelection(const std::string& symbol, const Strings& matching, const Strings& others) {
  for (const std::string& text : matching)
    EXPECT_TRUE(Matches(text, symbol)) << text << " " << symbol;
  for (const std::string& text : others)
    EXPECT_FALSE(Matches(text, symbol)) << text << " " << symbol;
}

std::string Repeat(const std::string& text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

TEST(ShortName, IsReadableAndSelectsItsFunction) {
  const std::string wide = Repeat("N2ns4ItemILi12EPKcS_EE", 60);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"main", "main"},
      {"f", "f"},
      {kGetConst, "db::Table::get"},
      {kPushBack, "std::vector::push_back"},
      {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6appendEPKc",
       "std::basic_string::append"},
      {"_ZNK2db2v11T4nameB5cxx11Ev", "db::v1::T::name"},
      {"_ZN2db1TC2Ev", "db::T::T"},
      {"_ZN2db1TD0Ev", "db::T::~T"},
      {"_ZN12_GLOBAL__N_14anonEi", "anon"},
      {"_ZN2db12_GLOBAL__N_14anonEi", "db::anon"},
      {"_ZL5locali", "local"},
      {kLambda, "db::run::{lambda#1}::operator()"},
      {"_ZZ4mainENK3$_0clEv", "main::$_0::operator()"},
      {"_ZN1TltEi", "T::operator<"},
      {"_ZN1TlsIiEEiT_", "T::operator<<"},
      {"_ZN1TgtEi", "T::operator>"},
      {"_ZN1TptEv", "T::operator->"},
      {"_ZN1TpmEi", "T::operator->*"},
      {"_ZN1TssEi", "T::operator<=>"},
      {"_ZN1TcmEi", "T::operator,"},
      {"_ZN1TixEi", "T::operator[]"},
      {"_ZN1TmlEi", "T::operator*"},
      {"_ZN1TmLEi", "T::operator*="},
      {"_ZN1TnaEm", "T::operator new[]"},
      {"_ZNK1TcviEv", "T::operator int"},
      {"_ZNK1TcvPKcEv", "T::operator char const*"},
      {"_Zli3_kmy", "operator\"\"_km"},
      {"_Z2fpIiEPFiiET_", "fp"},
      {"_Z2dtIiEDTltfp_Li1EET_", "dt"},
      {"_ZThn16_N1C1vEv", "non-virtual thunk to C::v"},
      {"_ZTW2tlB5cxx11", "TLS wrapper function for tl"},
      {"_ZN2db5Table3getEi.constprop.0.isra.0", "db::Table::get"},
      {"work.cold", "work"},
      {"work.llvm.123", "work"},
      {"memcpy@@GLIBC_2.14", "memcpy"},
      {"main._omp_fn.0", "main._omp_fn.0"},
      {"_Z3geni.resume", "gen.resume"},
      {"_GLOBAL__sub_I_app.cc", "_GLOBAL__sub_I_app.cc"},
      {"_Znonsense", "_Znonsense"},
      {"load config", "load config"},
      // Newer than the demangler of GCC 12.
      {"_ZN2db4makeIiTnNSt9enable_ifIXtlSt11is_integralIT_EEEbE4typeELb1EEEPvv", "db::make"},
      {"_ZN2db3Box3putITkSt8integraliQgtstT_Li1EEEvS2_Q4SaneIS2_E", "db::Box::put"},
      // Past the demangler's limit.
      {"_ZNK2db3BigI" + wide + "E3getIiEEvT_", "db::Big::get"},
      {"_ZZN2db3runI" + wide + "EEviENKUliE0_clEi", "db::run::{lambda#2}::operator()"},
  };
  for (const auto& [symbol, name] : cases) {
    EXPECT_EQ(ShortName(symbol), name) << symbol;
    EXPECT_TRUE(Matches(name, symbol)) << name;
    EXPECT_TRUE(Matches(symbol, symbol)) << symbol;
    EXPECT_TRUE(Matches(Signature(symbol), symbol)) << Signature(symbol);
  }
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
