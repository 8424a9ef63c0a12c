// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/shorten.h"

namespace callspan::select {
namespace {

constexpr int kDeepestNesting = 512;

// What follows the two letters of an expression: e an expression, t a type, n an unresolved name,
// E expressions through an E, A template arguments through an E. The rest have two expressions.
struct ExpressionForm {
  Text codes;
  Text operands;
};

constexpr ExpressionForm kExpressionForms[] = {{"psngaddecontppmmszaztenxspsZtwawdlda", "e"},
                                               {"statti", "t"},
                                               {"dcscccrc", "te"},
                                               {"dtpt", "en"},
                                               {"qudX", "eee"},
                                               {"clil", "E"},
                                               {"tl", "tE"},
                                               {"sP", "A"},
                                               {"tr", ""}};

bool IsSequenceChar(char c) { return IsDigit(c) || c != ToLower(c); }

// One method for each rule of the grammar. A failure empties the input, which ends every loop.
class Shortener {
 public:
  Shortener(Text encoding, TextBuffer* out) : rest_(encoding), out_(*out) {}

  bool Shorten() {
    if (At("Th") || At("Tv")) {
      const bool is_virtual = At("Tv");
      Take(rest_.Find('_') + 1);
      if (is_virtual) Take(rest_.Find('_') + 1);
    }
    Name();
    Emit("v");
    return !failed_;
  }

 private:
  // What is read while one of these lives is not copied.
  class Dropped {
   public:
    explicit Dropped(Shortener* shortener) : shortener_(*shortener) {
      if (++shortener_.dropping_ > kDeepestNesting) shortener_.Fail();
    }
    ~Dropped() { --shortener_.dropping_; }

   private:
    Shortener& shortener_;
  };

  void Fail() {
    failed_ = true;
    rest_ = {};
  }
  void Emit(Text text) {
    if (dropping_ == 0) out_.Append(text);
  }
  void Take(size_t count) {
    if (count > rest_.size) return Fail();
    Emit(rest_.First(count));
    rest_ = rest_.From(count);
  }
  bool At(Text prefix) const { return rest_.StartsWith(prefix); }
  bool AtAny(Text characters, size_t index = 0) const { return characters.Contains(rest_[index]); }
  bool Accept(Text prefix) {
    if (!At(prefix)) return false;
    Take(prefix.size);
    return true;
  }
  void TakeThrough(char last) { Take(rest_.Find(last) + 1); }
  void ThroughEnd(void (Shortener::*rule)()) {
    while (!failed_ && !Accept("E")) (this->*rule)();
  }

  void Identifier() {
    size_t digits = 0;
    size_t size = 0;
    while (IsDigit(rest_[digits]) && size < rest_.size) size = size * 10 + (rest_[digits++] - '0');
    digits == 0 ? Fail() : Take(digits + size);
  }

  void Substitution() {
    if (rest_[1] == '_' || IsSequenceChar(rest_[1])) return TakeThrough('_');
    Take(2);
  }

  void TemplateParameter() {
    if (At("TL")) TakeThrough('_');
    TakeThrough('_');
  }

  void Name() {
    if (Accept("N")) {
      if (At("H")) rest_ = rest_.From(1);
      while (AtAny("VKRO") || At("rV") || At("rK")) Take(1);
      return ThroughEnd(&Shortener::Component);
    }
    if (At("Z")) return LocalName();
    Accept("St");
    Component();
  }

  void LocalName() {
    if (++local_names_ > kDeepestNesting) return Fail();
    Take(1);
    Name();
    Emit("vE");
    {
      const Dropped dropped(this);
      ThroughEnd(&Shortener::Parameter);
      if (At("d") && (rest_[1] == '_' || IsDigit(rest_[1]))) TakeThrough('_');
    }
    if (!Accept("s")) Name();
    --local_names_;
    const Dropped dropped(this);
    if (Accept("__")) TakeThrough('_');
    if (At("_") && IsDigit(rest_[1])) Take(2);
  }

  void Component() {
    if (AtAny("LF")) rest_ = rest_.From(1);
    if (IsDigit(rest_[0])) {
      Identifier();
    } else if (At("S")) {
      Substitution();
    } else if (At("T")) {
      TemplateParameter();
    } else if (At("Dt") || At("DT")) {
      Type();
    } else if (Accept("Ul")) {
      Emit("vE");
      DropThroughEnd(&Shortener::Parameter);
      TakeThrough('_');
    } else if (At("Ut")) {
      TakeThrough('_');
    } else {
      SpecialMember();
    }
    {
      const Dropped dropped(this);
      while (Accept("B")) Identifier();
    }
    OptionalArguments();
    Accept("M");
  }

  void SpecialMember() {
    if (At("cv") || At("CI")) {
      // Their types may refer to what was dropped.
      const bool is_conversion = At("cv");
      Emit(is_conversion ? "8operator" : "C1");
      rest_ = rest_.From(is_conversion ? 2 : 3);
      return Type();
    }
    if (Accept("li")) return Identifier();
    Take(2);
  }

  void DropThroughEnd(void (Shortener::*rule)()) {
    const Dropped dropped(this);
    ThroughEnd(rule);
  }

  void OptionalArguments() {
    const Dropped dropped(this);
    if (Accept("I")) ThroughEnd(&Shortener::Argument);
  }

  // Also a declaration of a template parameter, or a constraint.
  void Argument() {
    const Dropped dropped(this);
    if (Accept("X")) return ThroughEnd(&Shortener::Expression);
    if (Accept("J") || Accept("I") || Accept("Tt")) return ThroughEnd(&Shortener::Argument);
    if (Accept("Q") || At("L")) return Expression();
    if (Accept("Ty") || Accept("Tp")) return;
    if (Accept("Tk")) return Name();
    Accept("Tn");
    Type();
  }

  void Parameter() {
    if (At("RE") || At("OE")) return Take(1);
    if (Accept("Ua9enable_if")) return OptionalArguments();
    Argument();
  }

  void Type() {
    const Dropped dropped(this);
    while (AtAny("rVKPROCG")) Take(1);
    if (At("D")) return ExtendedType();
    if (Accept("F")) {
      Accept("Y");
      return ThroughEnd(&Shortener::Parameter);
    }
    if (Accept("A")) return BoundAndType();
    if (Accept("M")) {
      Type();
      return Type();
    }
    if (At("U") && IsDigit(rest_[1])) {
      Take(1);
      SimpleName();
      return Type();
    }
    if (Accept("u")) return SimpleName();
    if (Accept("Ts") || Accept("Tu") || Accept("Te") || At("St") || AtAny("NZ")) return Name();
    if (AtAny("ST")) {
      At("S") ? Substitution() : TemplateParameter();
      return OptionalArguments();
    }
    if (IsDigit(rest_[0])) {
      Identifier();
      while (Accept("B")) Identifier();
      return OptionalArguments();
    }
    rest_[0] >= 'a' && rest_[0] <= 'z' ? Take(1) : Fail();
  }

  void ExtendedType() {
    if (Accept("Dt") || Accept("DT")) return ThroughEnd(&Shortener::Expression);
    if (Accept("Dp") || Accept("Do") || Accept("Dx")) return Type();
    if (Accept("DO")) {
      ThroughEnd(&Shortener::Expression);
      return Type();
    }
    if (Accept("Dv")) return BoundAndType();
    if (Accept("Dk") || Accept("DK")) return Name();
    const bool has_width = AtAny("FBU", 1);
    Take(2);
    if (has_width) Take(rest_.Span(IsDigit) + 1);
  }

  void BoundAndType() {
    if (!IsDigit(rest_[0]) && !At("_")) Expression();
    TakeThrough('_');
    Type();
  }

  void SimpleName() {
    if (Accept("dn") && !IsDigit(rest_[0])) return Type();
    Accept("on") ? SpecialMember() : Identifier();
    OptionalArguments();
  }

  void UnresolvedName() {
    Accept("gs");
    if (Accept("sr")) {
      if (IsDigit(rest_[0])) {
        ThroughEnd(&Shortener::SimpleName);
      } else {
        Type();
      }
    }
    SimpleName();
  }

  void Literal() {
    if (Accept("_Z") || Accept("Z")) {
      Name();
      return ThroughEnd(&Shortener::Parameter);
    }
    At("Ul") ? Component() : Type();
    TakeThrough('E');
  }

  void Requirement() {
    if (Accept("T")) return Type();
    if (!Accept("X") && !Accept("Q")) return Fail();
    Expression();
    Accept("N");
    if (Accept("R")) Name();
  }

  void Expression() {
    const Dropped dropped(this);
    Accept("gs");
    if (Accept("L")) return Literal();
    if (At("T") || At("S")) return Type();
    if (At("fp") || (At("fL") && IsDigit(rest_[2])))
      return Accept("fpT") ? void() : TakeThrough('_');
    if (IsDigit(rest_[0]) || At("sr") || At("on") || At("dn")) return UnresolvedName();
    if (!IrregularExpression()) Operation();
  }

  bool IrregularExpression() {
    if (At("f") && AtAny("lrLR", 1)) {  // A fold.
      const bool has_initial_value = AtAny("LR", 1);
      Take(4);
      Operands(has_initial_value ? "ee" : "e");
    } else if (Accept("cv")) {
      Type();
      Operands(Accept("_") ? "E" : "e");
    } else if (Accept("nw") || Accept("na")) {
      while (!failed_ && !Accept("_")) Expression();
      Type();
      Operands(!Accept("pi") && At("il") ? "e" : "E");
    } else if (Accept("rQ") || At("rq")) {
      while (!failed_ && !Accept("rq") && !Accept("_")) Type();
      ThroughEnd(&Shortener::Requirement);
    } else if (Accept("u")) {
      Identifier();
      Operands("A");
    } else {
      return false;
    }
    return true;
  }

  void Operation() {
    const Text code = rest_.First(2);
    Take(2);
    if (code == "pp" || code == "mm") Accept("_");
    for (const ExpressionForm& form : kExpressionForms) {
      for (Text codes = form.codes; !codes.empty(); codes = codes.From(2)) {
        if (codes.First(2) == code) return Operands(form.operands);
      }
    }
    if (!failed_) Operands("ee");
  }

  void Operands(Text operands) {
    for (const char operand : operands) {
      if (operand == 'e') Expression();
      if (operand == 't') Type();
      if (operand == 'n') At("L") ? Expression() : UnresolvedName();
      if (operand == 'E') ThroughEnd(&Shortener::Expression);
      if (operand == 'A') ThroughEnd(&Shortener::Argument);
    }
  }

  Text rest_;
  TextBuffer& out_;
  int dropping_ = 0;
  int local_names_ = 0;
  bool failed_ = false;
};

}  // namespace

bool ShortenEncoding(Text encoding, TextBuffer* out) { return Shortener(encoding, out).Shorten(); }

}  // namespace callspan::select
