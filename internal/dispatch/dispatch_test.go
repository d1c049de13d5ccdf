package dispatch_test

import (
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"go.uber.org/goleak"

	"github.com/puzzleq/puzzleq/internal/dispatch"
	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A bed is the queues of a real Redis, with what a receiver of them has been given and has logged.
type bed struct {
	*dispatch.Queues
	t     *testing.T
	redis *testbed.Redis

	received chan received
	errors   chan error

	mu  sync.Mutex
	log strings.Builder
}

type received struct {
	delivery tasks.Delivery
	freeSlot func()
}

func newBed(t *testing.T) *bed {
	t.Parallel()
	redis := testbed.StartRedis(t)
	conn, err := redisconn.Open(t.Context(), redis.Config())
	testbed.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return &bed{
		Queues:   dispatch.New(conn),
		t:        t,
		redis:    redis,
		received: make(chan received, 10),
		errors:   make(chan error, 10),
	}
}

// params are for a receiver with one slot, whose handlers last until the test ends.
func (b *bed) params() dispatch.ReceiverParams {
	return dispatch.ReceiverParams{
		Handle: func(ticket store.Ticket, freeSlot func()) bool {
			b.received <- received{delivery: ticket.Delivery, freeSlot: freeSlot}
			<-b.t.Context().Done()
			return false
		},
		Slots:       1,
		MaxHandlers: 10,
		StopTimeout: testbed.Patience,
		OnError:     func(err error) { b.errors <- err },
		Logger:      slog.New(slog.NewTextHandler(b, nil)),
	}
}

func (b *bed) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.log.Write(line)
}

func (b *bed) logged() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.log.String()
}

func (b *bed) stopWithTest(receiver *dispatch.Receiver, err error) {
	testbed.Must(b.t, err)
	b.t.Cleanup(receiver.Stop)
}

func (b *bed) send(tickets ...store.Ticket) {
	for _, ticket := range tickets {
		testbed.Must(b.t, b.Send(b.t.Context(), []store.Ticket{ticket}))
	}
}

func (b *bed) next() received {
	b.t.Helper()
	select {
	case got := <-b.received:
		return got
	case <-time.After(testbed.Patience):
		b.t.Fatal("no task came")
		return received{}
	}
}

// calls returns how often Redis has run a command.
func (b *bed) calls(command string) int {
	stats := b.redis.Client.InfoMap(b.t.Context(), "commandstats").Item("Commandstats", "cmdstat_"+command)
	digits, _, _ := strings.Cut(strings.TrimPrefix(stats, "calls="), ",")
	count, _ := strconv.Atoi(digits)
	return count
}

// polls returns how often asynq has tried to dequeue.
func (b *bed) polls() int { return b.calls("rpoplpush") }

func (b *bed) survey() dispatch.Survey {
	survey, err := b.Survey(b.t.Context())
	testbed.Must(b.t, err)
	return survey
}

// ticketAt is for the main queue of the normal priority.
func ticketAt(millis int64) store.Ticket {
	return store.Ticket{
		Delivery: tasks.Delivery{Batch: "b", Epoch: "e", First: 1, At: millis},
		Queue:    store.MainQueue(tasks.Normal),
	}
}

func TestSurveyShowsWhichTasksHaveLeftTheirQueues(t *testing.T) {
	b := newBed(t)
	taken := ticketAt(10_000)
	b.send(taken, ticketAt(20_000), ticketAt(30_000))
	const queue = "asynq:{puzzleq-normal}:"
	b.redis.Client.LMove(t.Context(), queue+"pending", queue+"active", "RIGHT", "LEFT")

	survey := b.survey()
	if got := survey.Dequeued["b"]; len(got) != 1 || got[0] != taken.Delivery {
		t.Errorf("got the dequeued tasks %+v, want only the first", got)
	}
	if before := survey.Cutoffs[taken.Queue].UnixMilli(); before <= 10_000 || before >= 20_000 {
		t.Errorf("tasks sent before %d count as gone; want a time between the taken task and the head", before)
	}
	if got := survey.Cutoffs[store.FrontQueue]; got.UnixMilli() <= 30_000 || !got.Before(survey.At) {
		t.Errorf("for the empty front queue got %v, want a little before %v", got, survey.At)
	}
}

func TestSendingTwiceMakesOneTask(t *testing.T) {
	b := newBed(t)
	ticket := ticketAt(1)
	ticket.Queue = store.FrontQueue
	b.send(ticket, ticket)
	pending := func() int64 { return b.redis.Client.LLen(t.Context(), "asynq:{puzzleq-front}:pending").Val() }
	if got := pending(); got != 1 {
		t.Errorf("the front queue has %d tasks, want 1", got)
	}
	b.TaskRemover(testbed.Patience)(ticket)
	if got := pending(); got != 0 {
		t.Errorf("after the removal it has %d", got)
	}
}

func TestNoTaskIsTakenWithoutAFreeSlot(t *testing.T) {
	b := newBed(t)
	b.send(ticketAt(1), ticketAt(2))
	b.stopWithTest(b.StartReceiver(t.Context(), b.params()))
	first := b.next()

	// A second receiver can get the other task only if the first has left it in the queue.
	b.stopWithTest(b.StartReceiver(t.Context(), b.params()))
	if second := b.next(); first.delivery.At != 1 || second.delivery.At != 2 {
		t.Fatalf("got %+v and then %+v", first.delivery, second.delivery)
	}
	b.send(ticketAt(3))
	first.freeSlot()
	if third := b.next(); third.delivery.At != 3 {
		t.Errorf("got %+v", third.delivery)
	}
}

func TestAStartQueueIsTakenFromBothEnds(t *testing.T) {
	b := newBed(t)
	for at := range int64(5) {
		ticket := ticketAt(at)
		ticket.Queue = store.StartQueue(tasks.High)
		b.send(ticket)
	}
	b.stopWithTest(b.StartReceiver(t.Context(), b.params()))
	first := b.next()
	first.freeSlot()
	if second := b.next(); first.delivery.At != 4 || second.delivery.At != 0 {
		t.Errorf("got %+v and then %+v, want the newest and then the oldest", first.delivery, second.delivery)
	}
}

func TestAForeignTaskIsDropped(t *testing.T) {
	b := newBed(t)
	foreign := asynq.NewTask("email:send", []byte("{}"))
	_, err := asynq.NewClientFromRedisClient(b.redis.Client).Enqueue(foreign, asynq.Queue(tasks.Normal.Queue()))
	testbed.Must(t, err)
	b.send(ticketAt(1))
	b.stopWithTest(b.StartReceiver(t.Context(), b.params()))
	if got := b.next(); got.delivery.At != 1 {
		t.Errorf("got %+v, want the ticket's", got.delivery)
	}
	if err := <-b.errors; !strings.Contains(err.Error(), "email:send") {
		t.Errorf("got %v, want the foreign task's type", err)
	}
}

// awaitIdlePolls waits for some polls, and fails if they came faster than one every gap.
// A slow machine only makes it take longer.
func (b *bed) awaitIdlePolls(gap time.Duration) {
	b.t.Helper()
	const slack = 8 // a round of polls at either end
	began := time.Now()
	before := b.polls()
	testbed.Eventually(b.t, "it has polled some more", func() bool { return b.polls() > before+slack+4 })
	polls := b.polls() - before
	if most := slack + int(time.Since(began)/gap); polls > most {
		b.t.Errorf("got %d polls, want at most %d", polls, most)
	}
}

// This fails if an upgrade of asynq changes the keys that the hook relies on.
func TestTheHookKnowsThisAsynq(t *testing.T) {
	b := newBed(t)
	b.stopWithTest(b.StartReceiver(t.Context(), b.params()))
	const queues = 7
	testbed.Eventually(t, "it has looked a few times", func() bool { return b.calls("exists") > 5*queues })
	if polls := b.polls(); polls > queues {
		t.Errorf("got %d polls of empty queues, want one of each at the start", polls)
	}

	// This task is not announced.
	_, err := asynq.NewClientFromRedisClient(b.redis.Client).Enqueue(ticketAt(1).Task(), asynq.Queue(tasks.Low.Queue()))
	testbed.Must(t, err)
	if got := b.next(); got.delivery.At != 1 {
		t.Errorf("got %+v", got.delivery)
	}
	if log := b.logged(); log != "" {
		t.Errorf("it logged %s", log)
	}
}

func TestUnknownKeysLeadToAGentlePoll(t *testing.T) {
	b := newBed(t)
	b.stopWithTest(b.StartReceiverWithWrongKeys(t.Context(), b.params()))
	testbed.Eventually(t, "it warns", func() bool { return strings.Contains(b.logged(), "level=WARN") })
	b.awaitIdlePolls(dispatch.FallbackPause)

	b.send(ticketAt(1))
	if got := b.next(); got.delivery.At != 1 {
		t.Errorf("got %+v", got.delivery)
	}
	if log := b.logged(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "asynq") {
		t.Errorf("want one warning that names asynq, got %s", log)
	}
}

func TestARefusedSubscriptionIsTriedOnceAndClosed(t *testing.T) {
	b := newBed(t)
	testbed.Must(t, b.redis.Client.ACLSetUser(t.Context(), "default", "-subscribe").Err())
	b.stopWithTest(b.StartReceiver(t.Context(), b.params()))
	testbed.Eventually(t, "it warns", func() bool { return strings.Contains(b.logged(), "'subscribe'") })
	b.send(ticketAt(1))
	b.next()

	testbed.Eventually(t, "no connection of a subscription is left", func() bool {
		return !strings.Contains(b.redis.Client.ClientList(t.Context()).Val(), "cmd=subscribe")
	})
	stats := b.redis.Client.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_subscribe")
	if !strings.Contains(stats, "rejected_calls=1,") {
		t.Errorf("got %s, want one refusal, and so none for asynq", stats)
	}
}
