#!/usr/bin/env node
// Not built, so that it is executable and in place when npm links it, whenever the build runs.
import '../dist/src/main.js';
