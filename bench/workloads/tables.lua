-- SPDX-License-Identifier: Apache-2.0
-- A job for the Lua interpreter: tables, strings, closures, sorting and the collector.
local function tree(depth)
  if depth == 0 then return {} end
  return {left = tree(depth - 1), right = tree(depth - 1)}
end

local function size(node) return node.left and 1 + size(node.left) + size(node.right) or 1 end

local total = 0
for round = 1, tonumber(arg[1]) do
  local words, counts = {}, {}
  for i = 1, 5000 do words[i] = string.format("%x-%d", i * 7919 % 4093, (i + round) % 7) end
  table.sort(words, function(a, b) return a < b end)
  for word in table.concat(words, " "):gmatch("%x+") do counts[word] = (counts[word] or 0) + 1 end
  for word, count in pairs(counts) do total = total + #word:upper() * count end
  total = total + size(tree(12))
end
print(total)
