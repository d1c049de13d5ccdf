package producer_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/puzzleq/puzzleq/internal/embedded"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// connect stands in for a deployment with a worker. A program would call
// producer.Connect(ctx, tasks.Redis{URL: "redis://localhost:6379"}).
func connect(ctx context.Context) (client *producer.Client, stop func()) {
	redis, stopRedis, err := embedded.Redis()
	if err != nil {
		log.Fatal(err)
	}
	stopWorker, err := embedded.Worker(ctx, worker.Options{Redis: redis})
	if err != nil {
		log.Fatal(err)
	}
	client, err = producer.Connect(ctx, redis)
	if err != nil {
		log.Fatal(err)
	}
	return client, func() {
		_ = client.Close()
		_ = stopWorker()
		stopRedis()
	}
}

func Example() {
	ctx := context.Background()
	client, stop := connect(ctx)
	defer stop()

	puzzle, err := solver.NewPuzzle("pacman", []string{"P.PX", ".G..", "...."})
	if err != nil {
		panic(err)
	}
	jobs := producer.Jobs(tasks.Job{Puzzle: puzzle, Name: "corner"})
	batch, err := client.Submit(ctx, jobs, producer.SubmitOptions{Batch: "demo"})
	if err != nil {
		panic(err)
	}
	for result, err := range client.Results(ctx, batch.ID, producer.Query{Wait: true}) {
		if err != nil {
			panic(err)
		}
		fmt.Println(result.ID, result.Name, result.Status, result.Path)
	}
	// Output: demo:1 corner solved EE
}

func ExampleClient_Status() {
	ctx := context.Background()
	client, stop := connect(ctx)
	defer stop()

	_, err := client.Status(ctx, "last-year")
	fmt.Println(errors.Is(err, tasks.ErrNotFound), err)
	// Output: true batch last-year not found
}
