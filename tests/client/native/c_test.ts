import { deepEqual, ok } from "node:assert/strict";
import { join } from "node:path";
import { testNeeding } from "../../support/needs.ts";
import { cPrinters } from "./c_printer.ts";
import { checkCodec } from "./codec_cases.ts";
import { buildC, C_FOLDER, CC, CXX, quickStart, run, scratch, WARNINGS } from "./compilers.ts";

testNeeding([CC], "the C codec, under AddressSanitizer", async ([cc], context) => {
  Deno.writeTextFileSync(scratch("printers.h"), cPrinters());
  await checkCodec([await buildC(cc, join(import.meta.dirname!, "harness.c"), "harness")], context);
});

testNeeding([CXX], "the header works in two C++ files of one program", async ([cxx]) => {
  const sources = {
    "hello.cpp": `#include "poptide.h"
      size_t hello(uint8_t *out) {
        poptide_client_message message = {};
        message.type = POPTIDE_HELLO;
        message.as.hello = { POPTIDE_VERSION, poptide_text("Ann"), {} };
        size_t size;
        poptide_encode_client(&message, out, 64, &size);
        return size;
      }`,
    "main.cpp": `#include <cstdio>
      #include "poptide.h"
      #include "poptide.h"
      size_t hello(uint8_t *out);
      int main() {
        uint8_t out[64];
        for (size_t i = 0, size = hello(out); i < size; i++) std::printf("%02x", out[i]);
      }`,
  };
  const paths = Object.entries(sources)
    .map(([name, text]) => (Deno.writeTextFileSync(scratch(name), text), scratch(name)));
  await run([cxx, "-std=c++11", ...WARNINGS, `-I${C_FOLDER}`, ...paths, "-o", scratch("hello")]);
  deepEqual(await run([scratch("hello")]), "000a0200010003416e6e0000");
});

testNeeding([CC], "the C quick start in docs/clients.md compiles", async ([cc]) => {
  Deno.writeTextFileSync(scratch("quick.c"), quickStart("c"));
  await run([cc, "-std=c99", ...WARNINGS, `-I${C_FOLDER}`, "-fsyntax-only", scratch("quick.c")]);
});

Deno.test("the header allocates nothing", () => {
  const header = Deno.readTextFileSync(join(C_FOLDER, "poptide.h"));
  ok(!/alloc\w*\(|<stdlib\.h>/.test(header));
});
