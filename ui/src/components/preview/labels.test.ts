import { expect, test } from "vitest";
import { saysTheSame } from "./labels";

// Each text is what Mermaid 11 draws for its source.
test.each([
  ["graph LR\nA{a >= b}", "a = b"],
  ["graph LR\nA{a >= b}-->|a >= b|B", "a >= b a = b B"],
  ["graph LR\nA-- n > 0 -->B", "n 0 A B"],
  ['graph LR\nA["List<T> x"]', "List x"],
  ['graph LR\nA["> q"]', "q"],
  ['graph LR\nA["a #quot;b#quot;"]', "a &quot;b&quot;"],
  ["sequenceDiagram\nB->>A: issue #12 ok", "B A issue"],
  ["classDiagram\nclass A{\n+f(a) Vec<T>\n}", "A +f(a) : Vec"],
])("a drawing of %j that lacks a sign is refused", (source, drawn) => {
  expect(saysTheSame(source, drawn)).toBe(false);
});

test.each([
  ['graph LR\nA-->|x <= 3|B["c > d<br/>e"]\nstyle A fill:#f9f\n%% a > b', "x <= 3 A c > de"],
  ['graph LR\nA>flag] ==> B["`**bold**`"] <-.-> C:::big', "flag bold C"],
  ["sequenceDiagram\nA->>+B: a >= b\nalt n > 0\nB--)A: ok\nend", "A B a >= b alt [n > 0] ok"],
  ["classDiagram\nA <|-- B\nA *-- C\nC ..|> A\n<<interface>> A", "«interface» A B C"],
  ["stateDiagram-v2\n[*] --> A: go", "go A"],
])("arrows and styles in %j are no labels", (source, drawn) => {
  expect(saysTheSame(source, drawn)).toBe(true);
});
