package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

const (
	workersKey = "puzzleq:{index}:workers" // hash: each worker's last report
	aliveKey   = "puzzleq:{index}:alive"   // sorted set: workers by when they count as dead
)

// A Report is a worker's heartbeat.
type Report struct {
	tasks.Worker
	Beat int          `json:"beat"` // rises with each report, so that a repeated one counts once
	Full bool         `json:"-"`    // Redis has just refused it for lack of memory
	Done tasks.Totals `json:"-"`    // since its last report
}

var beatScript = redis.NewScript(clock + `
local system, workers, alive = unpack(KEYS)
local id, report, full = ARGV[1], ARGV[2], ARGV[3] == 'true'
evenIfFull()
if redis.call('HGET', workers, id) ~= report then
  for i = 4, #ARGV, 2 do redis.call('HINCRBY', system, ARGV[i], ARGV[i + 1]) end
end
redis.call('HSET', workers, id, report)
redis.call('ZADD', alive, now + 4000, id)
if full then redis.call('HSET', system, 'full_until', now + 2000) end

if math.abs(now - (redis.call('HGET', system, 'swept') or 0)) < 900 then return 0 end
redis.call('HSET', system, 'swept', now)
for _, dead in ipairs(redis.call('ZRANGEBYSCORE', alive, '-inf', now, 'LIMIT', 0, 100)) do
  redis.call('ZREM', alive, dead)
  redis.call('HDEL', workers, dead)
end
return 1
`)

// Beat records that a worker is alive, and reports whether it is its turn to
// sweep. There is about one turn a second, however many workers there are.
func (s *Store) Beat(ctx context.Context, report Report) (sweep bool, err error) {
	text, err := json.Marshal(report)
	if err != nil {
		return false, err
	}
	args := []string{report.ID, string(text), strconv.FormatBool(report.Full), "recoveries", strconv.Itoa(report.Done.Recoveries)}
	for key, count := range report.Done.Results {
		args = append(args, "results:"+key.Kind+":"+string(key.Status), strconv.Itoa(count))
	}
	for kind, took := range report.Done.SolveTime {
		args = append(args, "micros:"+kind, strconv.FormatInt(took.Microseconds(), 10))
	}
	sweep, err = beatScript.Run(ctx, s.client, []string{systemKey, workersKey, aliveKey}, boxed(args)...).Bool()
	return sweep, s.Explain(ctx, err)
}

// Leave takes a worker off the list.
func (s *Store) Leave(ctx context.Context, worker string) error {
	pipe := s.client.Pipeline()
	pipe.ZRem(ctx, aliveKey, worker)
	pipe.HDel(ctx, workersKey, worker)
	_, err := pipe.Exec(ctx)
	return s.Explain(ctx, err)
}

// The SET writes nothing, but a full Redis refuses it.
var stallScript = redis.NewScript(clock + `
local system, alive = unpack(KEYS)
local probe = redis.pcall('SET', system .. ':probe', '', 'XX')
if type(probe) == 'table' and string.find(probe.err or '', 'OOM') or tonumber(redis.call('HGET', system, 'full_until') or 0) > now then
  return 'Redis is at its maxmemory, so work is paused; ` + fullCure + `'
end
if redis.call('ZCOUNT', alive, now, '+inf') == 0 then return '` + tasks.StalledNoWorker + `' end
return ''
`)

// Stall says why no batch can move, or returns "" if they can.
func (s *Store) Stall(ctx context.Context) (string, error) {
	reason, err := stallScript.Run(ctx, s.client, []string{systemKey, aliveKey}).Text()
	return reason, s.Explain(ctx, err)
}

var workersScript = redis.NewScript(clock + `
local reports = {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], now, '+inf')) do
  table.insert(reports, redis.call('HGET', KEYS[1], id) or '')
end
return reports
`)

// Overview reads the live workers, the backlog and the totals.
func (s *Store) Overview(ctx context.Context) (tasks.Overview, error) {
	reports, err := workersScript.Run(ctx, s.client, []string{workersKey, aliveKey}).StringSlice()
	if err != nil {
		return tasks.Overview{}, s.Explain(ctx, err)
	}
	system, err := s.client.HGetAll(ctx, systemKey).Result()
	if err != nil {
		return tasks.Overview{}, s.Explain(ctx, err)
	}
	o := tasks.Overview{Workers: []tasks.Worker{}, Backlog: tasks.Backlog{Jobs: hash(system).int("backlog")}, Totals: totals(system)}
	rate := 0.0
	for _, report := range reports {
		var worker tasks.Worker
		if json.Unmarshal([]byte(report), &worker) == nil {
			o.Workers, rate = append(o.Workers, worker), rate+worker.JobsPerSecond
		}
	}
	slices.SortFunc(o.Workers, func(a, b tasks.Worker) int { return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID)) })
	if o.Backlog.Jobs > 0 {
		if rate > 0 {
			o.Backlog.Seconds = float64(o.Backlog.Jobs) / rate
		}
		survey, err := s.surveyWaiting(ctx)
		if err != nil {
			return o, err
		}
		for _, sent := range survey.Oldest {
			o.Backlog.OldestSeconds = max(o.Backlog.OldestSeconds, survey.Now.Sub(sent).Seconds())
		}
	}
	o.Stalled, err = s.Stall(ctx)
	return o, err
}

func totals(system hash) tasks.Totals {
	t := tasks.Totals{Results: map[tasks.KindStatus]int{}, SolveTime: map[string]time.Duration{}, Recoveries: system.int("recoveries")}
	for field := range system {
		if key, ok := strings.CutPrefix(field, "results:"); ok {
			kind, status, _ := strings.Cut(key, ":")
			t.Results[tasks.KindStatus{Kind: kind, Status: tasks.Status(status)}] = system.int(field)
		} else if kind, ok := strings.CutPrefix(field, "micros:"); ok {
			t.SolveTime[kind] = time.Duration(system.int(field)) * time.Microsecond
		}
	}
	return t
}
