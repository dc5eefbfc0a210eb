// Which rows a filter's text means. A row is an array of its cells' texts.
"use strict";

// C writes an underscore where the name of a case has a hyphen.
const plain = (text) => text.toLowerCase().replaceAll("_", "-");

// A long list of hosts ends so in the findings.
const UNNAMED_REST = /\band \d+ more\b/;

// The test for the names in "node[03-07,09].dc1", or null if the word is no such range.
function rangeTest(word) {
  const [, prefix, list, suffix] = word.match(/^(.*)\[([\d,-]+)\](.*)$/) ?? [];
  if (!list) return null;
  const spans = list.split(",").map((span) => span.match(/^(\d+)(?:-(\d+))?$/)).filter(Boolean);
  return (text) => {
    const digits = text.slice(prefix.length, text.length - suffix.length);
    if (text !== prefix + digits + suffix || !/^\d+$/.test(digits)) return false;
    const number = BigInt(digits);
    return spans.some(([, first, last = first]) => number >= BigInt(first) && number <= BigInt(last) &&
      digits === String(number).padStart(first.length, "0"));
  };
}

// The tests for CLOCK_MONOTONIC: that clock in any call, then the clocks whose names begin so.
function clockTests(word) {
  const [, clock] = word.match(/^clock-([a-z\d-]+?)(?:-id)?$/) ?? [];
  const start = `\\bclock-(get[a-z\\d]+-)?${clock}`;
  const patterns = clock ? [new RegExp(`${start}(?![\\w-])`), new RegExp(start)] : [];
  return patterns.map((pattern) => (text) => pattern.test(text));
}

// A word has its narrowest meaning that some row bears out, so node1 does not bring node10.
// If that is the whole of a cell, `column` is that cell's.
function meaningOf(word, rows) {
  const whole = [(text) => text === word, rangeTest(word)].filter(Boolean);
  for (const test of [...whole, ...clockTests(word), (text) => text.includes(word)]) {
    const found = rows.find((row) => row.some(test));
    if (found) return { test, column: whole.includes(test) ? found.findIndex(test) : null };
  }
  return { test: () => false, column: null };
}

// Of a call as C writes it, the name counts, and among its arguments a clock or a size.
function wordsOfCall(_, name, list) {
  const values = list.split(/[\s,]+/);
  const size = values.find((value) => /^[1-9]\d*$/.test(value));
  return [size ? `${name}-${size}` : name, ...values.filter((value) => value.startsWith("clock-"))].join(" ");
}

// The query's lists of words, as the findings write them: "db1, node[03,09]: CASE by PATH".
function listsIn(query) {
  const text = plain(query)
    .replace(/\[[^\]]*\]/g, (range) => range.replace(/\s/g, ""))
    .replace(/([\w-]+)\(([^)]*)\)?/g, wordsOfCall)
    .replace(UNNAMED_REST, "")
    .replace(/\sby\s/g, " ")
    .replace(/\s*,\s*|\s+and\s+/g, ",");
  return text.split(/\s+/)
    .map((list) => list.replace(/[:;.]$/, "").match(/(?:\[[^\]]*\]|[^,])+/g))
    .filter(Boolean);
}

// For each row, whether it has a word of every list. Values of one column make one list too.
function rowsMatching(query, cellTexts) {
  const rows = cellTexts.map((row) => row.map(plain));
  const lists = new Map();
  for (const words of listsIn(query)) {
    const meanings = words.map((word) => meaningOf(word, rows));
    const key = meanings[0].column ?? words;
    lists.set(key, [...lists.get(key) ?? [], ...meanings]);
  }
  return rows.map((row) => [...lists.values()].every((list) => list.some(({ test }) => row.some(test))));
}
