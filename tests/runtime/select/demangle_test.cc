// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "runtime/select/select_hosted.h"
#include "tests/runtime/select/selecting.h"

namespace callspan::select {
namespace {

TEST(ShortName, IsReadableAndSelectsItsFunction) {
  const std::string wide = Repeat("N2ns4ItemILi12EPKcS_EE", 60);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"main", "main"},
      {"f", "f"},
      {"_ZNK2db5Table3getEPKc", "db::Table::get"},
      {"_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back"},
      {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6appendEPKc",
       "std::basic_string::append"},
      {"_ZNK2db2v11T4nameB5cxx11Ev", "db::v1::T::name"},
      {"_ZN2db1TC2Ev", "db::T::T"},
      {"_ZN2db1TD0Ev", "db::T::~T"},
      {"_ZN12_GLOBAL__N_14anonEi", "anon"},
      {"_ZN2db12_GLOBAL__N_14anonEi", "db::anon"},
      {"_ZL5locali", "local"},
      {"_ZZN2db3runEvENKUliE_clEi", "db::run::{lambda#1}::operator()"},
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
      {"main._omp_fn.0", "main"},
      {"_Z1fi.part.0.lto_priv.0", "f"},
      {"__solver_MOD_step", "solver::step"},
      {"__solver.fast_MOD_step._omp_fn.1", "solver.fast::step"},
      {"MAIN__", "MAIN"},
      {"__Not_MOD_fortran", "__Not_MOD_fortran"},
      {"_ZN3geoW6shapes4areaEi", "geo::area"},
      {"_ZNK3geoW3libW6shapesWP6detail4Grid5cellsEi", "geo::Grid::cells"},
      {"_ZN3geoW6shapes4GridC2Ev", "geo::Grid::Grid"},
      {"_ZGIW6shapes", "initializer for module shapes"},
      {"_ZGTt1fv", "transaction clone for f"},
      {"_ZN1TltIiEEbT_", "T::operator<"},
      {"_ZNSo5flushEv", "std::ostream::flush"},
      {"_ZNSoD0Ev", "std::basic_ostream::~basic_ostream"},
      {"_ZZNO1T3getEvEN5Local1fEv", "T::get::Local::f"},
      {"_Z1fILf3f800000EEvv", "f"},
      {"_ZNK4PathcvNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEv",
       "Path::operator std::basic_string"},
      {"_Z3geni.resume", "gen.resume"},
      {"_GLOBAL__sub_I_app.cc", "_GLOBAL__sub_I_app.cc"},
      {"_Znonsense", "_Znonsense"},
      {"load config", "load config"},
      // Constraints, as Clang mangles them.
      {"_ZN2db4makeIiTnNSt9enable_ifIXtlSt11is_integralIT_EEEbE4typeELb1EEEPvv", "db::make"},
      {"_ZN2db3Box3putITkSt8integraliQgtstT_Li1EEEvS2_Q4SaneIS2_E", "db::Box::put"},
      // Long names.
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

TEST(Signature, ReadsAsCxxfiltPrintsIt) {
  const std::pair<const char*, const char*> cases[] = {
      {"_ZNK2db5Table3getEPKc", "db::Table::get(char const*) const"},
      {"_ZNSt6vectorIiSaIiEE5clearEv", "std::vector<int, std::allocator<int> >::clear()"},
      {"_ZZ1fIiEvvENKUliE0_clEi", "f<int>()::{lambda(int)#2}::operator()(int) const"},
      {"_ZN1TUt_3getEv", "T::{unnamed type#1}::get()"},
      {"_ZN1TlsIiEEiT_", "int T::operator<< <int>(int)"},
      {"_ZN3geoW6shapes4areaEi", "geo::area@shapes(int)"},
      {"_Z1fi.isra.0.cold", "f(int) [clone .isra.0] [clone .cold]"},
      {"_Z1fi@@V1", "f(int)"},
      {"_Z3a&@v", "a&@()"},
      {"_Z1fIcEN2ns2IfIXsrSt7is_voidIT_E5valueEE4typeES3_",
       "ns::If<std::is_void<char>::value>::type f<char>(char)"},
      {"work.cold", "work.cold"},
  };
  for (const auto& [symbol, signature] : cases) EXPECT_EQ(Signature(symbol), signature);
}

TEST(ScopesOf, MarksTheClassesThatASymbolGivesAway) {
  const std::pair<const char*, const char*> cases[] = {
      {"_ZN2db5table3getEv", "db/table/"},
      {"_ZNK2db5table3getEv", "db/class table/"},
      {"_ZN2db5tableD2Ev", "db/class table/"},
      {"_ZThn8_N2db5table3getEv", "db/class table/"},
      {"_ZNSt7__cxx114listIiE4node4swapEv", "std/class list/node/"},
      {"_ZN2db12_GLOBAL__N_13getIiEEvv.cold", "db/"},
      {"_ZZN2db3runEvENKUliE_clEi", "db/"},
      {"_ZZ4mainENK3$_0clEv", ""},
      {"_ZN2db3BoxcvNS_3KeyEEv", "db/class Box/"},
      {"__solver_MOD_step", "solver/"},
      {"load::config", ""},
  };
  for (const auto& [symbol, expected] : cases) {
    std::string text;
    for (const Scope& scope : ScopesOf(symbol))
      text += (scope.is_class ? "class " : "") + scope.name + "/";
    EXPECT_EQ(text, expected) << symbol;
  }
}

// Overflowing it ends the test program.
void OnTheRuntimesStack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto run = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

std::string Substitution(int index) {
  constexpr char kDigits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string id;
  for (int rest = index - 1; index > 0 && (rest > 0 || id.empty()); rest /= 36) {
    id.insert(id.begin(), kDigits[rest % 36]);
  }
  return "S" + id + "_";
}

TEST(HugeSymbol, KeepsItsShortNameWhenItsDetailsCannotBePrinted) {
  // Each parameter has the one before it twice, or once more deeply.
  std::string doubling = "_ZN2db1fE1A";
  for (int i = 1; i < 60; ++i) doubling += "F" + Repeat(Substitution(i), 2) + "E";
  std::string deepening = "_ZN2db1fE1A";
  for (int i = 1; i < 4000; ++i) deepening += "P" + Substitution(i);
  OnTheRuntimesStack([&] {
    for (const std::string& symbol :
         {doubling, deepening, "_ZN2db1fE" + Repeat("P", 100'000) + "i",
          "_ZN2db1fE" + Repeat("i", 100'000),
          "_ZN2db1fI" + Repeat("N2ns4ItemILi12EPKcS_EE", 1200) + "EEvv"}) {
      EXPECT_EQ(ShortName(symbol), "db::f") << symbol.substr(0, 50);
      EXPECT_TRUE(Signature(symbol).find("db::f") != std::string::npos) << symbol.substr(0, 50);
      EXPECT_TRUE(Matches("db::f", symbol)) << symbol.substr(0, 50);
    }
  });
}

TEST(HugeSymbol, ThatCannotBeReadIsItsOwnName) {
  OnTheRuntimesStack([] {
    for (const char* rule : {"P", "J", "Tp", "Tt", "u1aI", "1aI", "LZ", "Z", "Xng", "XsrDT", "U1a",
                             "S_", "1aB1b", "DTsr"}) {
      for (const int count : {1000, 100'000}) {
        const std::string symbol = "_ZN1a1fI" + Repeat(rule, count);
        EXPECT_TRUE(ShortName(symbol) == symbol) << rule;
        EXPECT_TRUE(Matches("_ZN1a*", symbol)) << rule;
      }
    }
  });
}

TEST(DamagedSymbol, IsSelectedByItself) {
  const std::string pieces[] = {"N",  "E",  "I",   "J",  "S_", "S0_", "T_", "T0_", "Dp",
                                "cv", "1a", "Z",   "Ul", "_",  "v",   "i",  "R",   "X",
                                "sr", "C1", "W1m", "L",  "Ss", "DT",  "F",  "K"};
  std::mt19937 random(1);
  int readable = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string symbol = i % 2 == 0 ? "_ZN1a1bIJicEEEvDpRT_S0_" : "_ZZN1acvT_IiEEvENKUliE_clEi";
    for (int edit = 0; edit < 2; ++edit) {
      symbol.replace(2 + random() % (symbol.size() - 2), random() % 2,
                     pieces[random() % std::size(pieces)]);
    }
    readable += static_cast<int>(Signature(symbol) != symbol);
    ASSERT_TRUE(Matches("no_such_name, " + symbol, symbol)) << symbol;
  }
  EXPECT_GT(readable, 1000);
}

}  // namespace
}  // namespace callspan::select
