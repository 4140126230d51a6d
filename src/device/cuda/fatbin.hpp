/// The fatbin that `voxlume_embed_fatbin` gave the source that includes this.
#pragma once

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "voxlume_fatbin:\n"
    ".incbin \"" VOXLUME_FATBIN
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char voxlume_fatbin[];
