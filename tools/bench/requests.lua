-- For wrk: goes round the lines of a file, each a path and a key. They are built first, so that wrk is not what is measured.
local requests, at = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local path, key = line:match('(%S+) (%S+)')
    requests[#requests + 1] = wrk.format('GET', path, { authorization = 'Bearer ' .. key })
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(string.format('{"requests":%d,"seconds":%f,"failed":%d}', summary.requests, summary.duration / 1e6, failed))
end
