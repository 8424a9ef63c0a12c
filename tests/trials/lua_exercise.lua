-- SPDX-License-Identifier: Apache-2.0
-- Takes the interpreter through errors (longjmp), coroutines, deep C recursion and the collector.
local caught = 0
for i = 1, 2000 do
  local ok = pcall(string.gsub, "abc", "%w", function(c) if i % 3 == 0 then error(c) end end)
  if not ok then caught = caught + 1 end
end
print("errors", caught)

local squares = coroutine.wrap(function()
  for i = 1, math.huge do pcall(coroutine.yield, i * i) end
end)
local sum = 0
for _ = 1, 5000 do sum = sum + squares() end
print("coroutines", sum)

local function recurse() return (string.gsub("x", "x", recurse)) end
print("overflow", select(2, pcall(recurse)):match("stack overflow"))

local words, finalized = {}, 0
for i = 1, 20000 do
  words[i] = string.format("%05x", i * 7919 % 65521)
  setmetatable({}, {__gc = function() finalized = finalized + 1 end})
end
table.sort(words)
collectgarbage()
print("sorted", words[1], words[10000], words[20000], finalized)
print("loaded", load(string.dump(function() return 6 * 7 end))())
