openapi: 3.0.3
info:
  title: puzzleq
  version: "1"
  description: |
    Submit grid puzzles in batches, follow them, and read their results.
    Or solve a few, or check attempts at them, in one call.

    Under /v1, an unknown query parameter is a 400, and a hyphen in a parameter's
    name may stand for an underscore. The token is needed only if the server has one.
security:
  - {}
  - token: []

paths:
  /v1/batches:
    post:
      operationId: submitBatch
      summary: Submit a batch
      description: >-
        A malformed puzzle becomes an invalid job, not an error. The same input under the
        same name resumes the batch. At most 128 uploads run at once, each of at most
        4 GiB before and after decompression, and silent for at most a minute. If an upload
        breaks off, a batch without a name is removed. If the batch is lost during the wait,
        the reply is a 404; if part of its input is, a 500.
      parameters:
        - name: batch
          in: query
          description: The batch's name; by default a random one.
          schema: { $ref: "#/components/schemas/BatchID" }
        - { name: priority, in: query, schema: { type: string, enum: [high, normal, low], default: normal } }
        - $ref: "#/components/parameters/Kind"
        - $ref: "#/components/parameters/Problem"
        - $ref: "#/components/parameters/Strict"
        - $ref: "#/components/parameters/MaxMoves"
        - $ref: "#/components/parameters/MaxStates"
        - name: retention
          in: query
          description: How long the batch is kept after it ends.
          schema: { type: string, example: 7d }
        - name: no_keys
          in: query
          description: Store the results only packed, with no Redis key for each job.
          schema: { type: boolean }
        - $ref: "#/components/parameters/CountPaths"
        - $ref: "#/components/parameters/Source"
        - $ref: "#/components/parameters/Wait"
      requestBody:
        required: true
        description: Judge format, JSON or JSON Lines, plain or gzipped. The content type is ignored.
        content:
          "*/*":
            schema: { type: string, format: binary }
      responses:
        "202":
          description: The batch is stored.
          headers:
            Location: { required: true, schema: { type: string } }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Batch" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listBatches
      summary: List batches, newest first
      parameters:
        - name: state
          in: query
          description: >-
            Only batches in these states, separated by commas: submitting, running, done or canceled.
            Give the same states for every page.
          schema: { type: string, example: "submitting,running" }
        - name: after
          in: query
          description: The `next` of the page before.
          schema: { $ref: "#/components/schemas/BatchID" }
        - name: limit
          in: query
          description: A page holds at most 1000.
          schema: { type: integer, minimum: 1, default: 100 }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [batches]
                properties:
                  batches: { type: array, items: { $ref: "#/components/schemas/Batch" } }
                  next: { type: string, description: Absent on the last page. }
        default: { $ref: "#/components/responses/Problem" }

  /v1/batches/{id}:
    parameters:
      - $ref: "#/components/parameters/Batch"
    get:
      operationId: getBatch
      summary: Read a batch's status, or wait for its end
      parameters:
        - $ref: "#/components/parameters/Wait"
      responses:
        "200": { $ref: "#/components/responses/Batch" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteBatch
      summary: Remove a batch with its results
      parameters:
        - { name: ignore_not_found, in: query, schema: { type: boolean } }
      responses:
        "204": { description: The batch is gone. }
        default: { $ref: "#/components/responses/Problem" }

  /v1/batches/{id}/results:
    parameters:
      - $ref: "#/components/parameters/Batch"
    get:
      operationId: getResults
      summary: Stream results in input order
      description: >-
        Unfinished jobs are pending rows. An export that cannot be completed is an error if it has
        not begun; otherwise it ends with a line that starts with "puzzleq:" and a dropped connection.
      parameters:
        - name: after
          in: query
          description: Start at the job after this number.
          schema: { type: integer, minimum: 0 }
        - { name: limit, in: query, description: Stop after this many results., schema: { type: integer, minimum: 1 } }
        - $ref: "#/components/parameters/Format"
        - $ref: "#/components/parameters/Statuses"
        - $ref: "#/components/parameters/Moves"
        - $ref: "#/components/parameters/Problem"
        - $ref: "#/components/parameters/MaxMoves"
        - name: partial
          in: query
          description: Accept what there is of a batch that is not fully submitted.
          schema: { type: boolean }
        - $ref: "#/components/parameters/WithPuzzles"
        - $ref: "#/components/parameters/Wait"
      responses:
        "200":
          description: The results, gzipped if the client accepts that.
          content:
            application/x-ndjson:
              schema: { type: string, description: One Result object a line. }
            text/csv:
              schema: { type: string }
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/batches/{id}/hardest:
    parameters:
      - $ref: "#/components/parameters/Batch"
    get:
      operationId: getHardest
      summary: Read the results with the most moves, hardest first
      description: >-
        It ranks the jobs that have a path so far, and those with equal moves in input order.
        That takes one pass over the batch's results.
      parameters:
        - name: limit
          in: query
          description: A reply holds at most 1000.
          schema: { type: integer, minimum: 1, default: 10 }
        - $ref: "#/components/parameters/Format"
        - $ref: "#/components/parameters/Statuses"
        - $ref: "#/components/parameters/Moves"
        - $ref: "#/components/parameters/WithPuzzles"
      responses:
        "200":
          description: The results.
          content:
            application/x-ndjson:
              schema: { type: string, description: One Result object a line. }
            text/csv:
              schema: { type: string }
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/batches/{id}/events:
    parameters:
      - $ref: "#/components/parameters/Batch"
    get:
      operationId: watchBatch
      summary: Follow a batch as server-sent events
      responses:
        "200":
          description: >-
            A `progress` event with a Batch at each change and at least every second.
            The last event is `end` with a Batch, or `problem` with a Problem.
          content:
            text/event-stream:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/batches/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/Batch"
    post:
      operationId: cancelBatch
      summary: Stop a batch; its finished results stay
      responses:
        "200": { $ref: "#/components/responses/Batch" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/batches/{id}/retry:
    parameters:
      - $ref: "#/components/parameters/Batch"
    post:
      operationId: retryBatch
      summary: Run a batch's failed and canceled jobs again
      parameters:
        - $ref: "#/components/parameters/MaxStates"
      responses:
        "200": { $ref: "#/components/responses/Batch" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}:
    parameters:
      - $ref: "#/components/parameters/Job"
    get:
      operationId: getJob
      summary: Read one job's result, or wait for it
      parameters:
        - $ref: "#/components/parameters/Format"
        - $ref: "#/components/parameters/Problem"
        - $ref: "#/components/parameters/MaxMoves"
        - $ref: "#/components/parameters/WithPuzzles"
        - $ref: "#/components/parameters/Wait"
      responses:
        "200":
          description: The result, which may be pending.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Result" }
            text/csv:
              schema: { type: string }
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/drawing:
    parameters:
      - $ref: "#/components/parameters/Job"
    get:
      operationId: drawJob
      summary: Draw a job's board, with its solution animated
      description: A move limit is taken as for the job's result, and does not change the picture.
      parameters:
        - name: path
          in: query
          description: Moves to draw in place of a shortest path. An illegal one is a 400.
          schema: { type: string, example: RDR }
        - $ref: "#/components/parameters/Problem"
        - $ref: "#/components/parameters/MaxMoves"
        - $ref: "#/components/parameters/Wait"
      responses:
        "200":
          description: The drawing. An invalid job has none, which is a 404.
          content:
            image/svg+xml:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/thumbnail:
    parameters:
      - $ref: "#/components/parameters/Job"
    get:
      operationId: drawThumbnail
      summary: Draw a job's board small and still, without its solution
      responses:
        "200":
          description: The drawing. An invalid job has none, which is a 404.
          content:
            image/svg+xml:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/workers:
    get:
      operationId: listWorkers
      summary: List the live workers, and the backlog
      responses:
        "200":
          description: The system as it stands.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Overview" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/solve:
    post:
      operationId: solve
      summary: Solve puzzles in one call, and store nothing
      description: >-
        The server solves them itself, with or without Redis. A call has at most 8 MiB before and after
        decompression, 10,000 puzzles, 30 seconds of work and 16 MiB of reply, or else it is a 413.
        At most 128 calls run at once. A malformed puzzle is an invalid result, and one that spends
        its budget a failed one.
      parameters:
        - $ref: "#/components/parameters/Kind"
        - $ref: "#/components/parameters/Problem"
        - $ref: "#/components/parameters/MaxMoves"
        - $ref: "#/components/parameters/Strict"
        - $ref: "#/components/parameters/MaxStatesOfCall"
        - $ref: "#/components/parameters/CountPaths"
        - $ref: "#/components/parameters/Source"
        - $ref: "#/components/parameters/Format"
        - $ref: "#/components/parameters/WithPuzzles"
        - $ref: "#/components/parameters/Statuses"
        - $ref: "#/components/parameters/Moves"
      requestBody:
        required: true
        description: Judge format, JSON or JSON Lines, plain or gzipped. The content type is ignored.
        content:
          "*/*":
            schema: { type: string, format: binary }
      responses:
        "200":
          description: The results, in input order.
          headers:
            Puzzleq-Warning:
              description: One for each warning of the reader, up to 10.
              schema: { type: string }
          content:
            application/x-ndjson:
              schema: { type: string, description: One Result object a line. }
            text/csv:
              schema: { type: string }
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/verify:
    post:
      operationId: verify
      summary: Check attempts in one call, and store nothing
      description: >-
        Each line that is not blank gets one verdict, whatever it holds, and a puzzle that several lines
        share is solved once. The limits are those of /v1/solve, where each line counts as a puzzle.
      parameters:
        - $ref: "#/components/parameters/Kind"
        - $ref: "#/components/parameters/Problem"
        - $ref: "#/components/parameters/MaxMoves"
        - $ref: "#/components/parameters/Strict"
        - $ref: "#/components/parameters/MaxStatesOfCall"
        - $ref: "#/components/parameters/Source"
        - name: require_path
          in: query
          description: An attempt that claims a solution without giving its moves is malformed.
          schema: { type: boolean }
      requestBody:
        required: true
        description: >-
          JSON Lines, plain or gzipped. Each object is a puzzle with its attempt, as path, moves, status,
          answer, completion or response. The content type is ignored.
        content:
          "*/*":
            schema: { type: string, format: binary }
      responses:
        "200":
          description: The verdicts, in input order.
          content:
            application/x-ndjson:
              schema: { type: string, description: One Verdict object a line. }
        default: { $ref: "#/components/responses/Problem" }

  /healthz:
    get:
      operationId: checkAlive
      summary: Check that the server runs
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Problem" }

  /readyz:
    get:
      operationId: checkReady
      summary: Check that the server reaches a Redis that takes writes
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Problem" }

  /metrics:
    get:
      operationId: getMetrics
      summary: Read the Prometheus metrics of the whole system
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    Batch: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/BatchID" } }
    Job: { name: id, in: path, required: true, schema: { type: string, example: "nightly:17" } }
    Kind:
      name: kind
      in: query
      description: Read every puzzle as this kind.
      schema: { type: string, example: marble }
    CountPaths:
      name: count_paths
      in: query
      description: Give each result that has a path the number of shortest paths too.
      schema: { type: boolean }
    Source:
      name: source
      in: query
      description: The file name that results cite.
      schema: { type: string, maxLength: 255, default: upload }
    Statuses:
      name: status
      in: query
      explode: false
      schema: { type: array, items: { $ref: "#/components/schemas/Status" } }
    Moves: { name: moves, in: query, description: "A range: 8..14, 8.., ..14 or 8.", schema: { type: string } }
    MaxStatesOfCall:
      name: max_states
      in: query
      description: The search budget of each puzzle.
      schema: { type: integer, minimum: 1, maximum: 2097152, default: 2097152 }
    MaxStates:
      name: max_states
      in: query
      description: The search budget of each job.
      schema: { type: integer, minimum: 1 }
    WithPuzzles:
      name: with_puzzles
      in: query
      description: Include the puzzle so that the result is valid input.
      schema: { type: boolean }
    Format:
      name: format
      in: query
      description: The default is jsonl, or judge if there is a problem and the puzzles are not included.
      schema: { type: string, enum: [jsonl, json, csv, text, judge] }
    Problem:
      name: problem
      in: query
      description: >-
        A BOJ number, which gives a kind, a move limit and a judge's output. Stored paths of
        that kind are judged again by the limit.
      schema: { type: integer }
    Strict:
      name: strict
      in: query
      description: A board that the problem's judge could not send is invalid. It needs a problem.
      schema: { type: boolean }
    MaxMoves:
      name: max_moves
      in: query
      description: The move limit; 0 for none. It outranks the problem's. Stored paths are judged again by it.
      schema: { type: integer, minimum: 0 }
    Wait:
      name: wait
      in: query
      description: >-
        How long to wait for the work to finish: a duration or a number of seconds, up to
        an hour, or `true` for an hour. After that the reply shows the work as it stands.
      schema: { type: string, example: 30s }

  responses:
    Batch:
      description: The batch's status.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Batch" }
    Text:
      description: All is well.
      content:
        text/plain:
          schema: { type: string }
    Problem:
      description: |
        - 400: a bad parameter, ID or body
        - 401: the token is missing or wrong
        - 403: another site's page, or an unknown host
        - 404: no such batch, job or route
        - 405: a method that the route does not take
        - 408, 413, 415: an upload that is silent, too large, or in another encoding than gzip
        - 413: a call with too many puzzles, too much work or too large a reply
        - 429: one upload or call too many, or a request that has waited 30 seconds for memory
        - 409: the name holds other input, or the batch is not fully submitted
        - 500: damaged or lost data, or a fault that the server's log explains
        - 503: Redis is out of reach or takes no writes, or the server is stopping
        - 507: Redis has no room
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }

  schemas:
    BatchID: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$" }
    Count: { type: integer, minimum: 0 }
    Status: { type: string, enum: [solved, over_limit, unsolvable, invalid, failed, canceled, pending] }

    Batch:
      type: object
      additionalProperties: false
      required:
        [id, state, total, finished, counts, malformed, histogram, priority, max_states, created_at, jobs_per_second]
      properties:
        id: { $ref: "#/components/schemas/BatchID" }
        state:
          type: string
          enum: [submitting, running, done, canceled, ""]
          description: Empty for a listed batch that cannot be read.
        total: { $ref: "#/components/schemas/Count" }
        finished: { $ref: "#/components/schemas/Count" }
        counts:
          type: object
          additionalProperties: false
          required: [solved, over_limit, unsolvable, invalid, failed, canceled]
          properties:
            solved: { $ref: "#/components/schemas/Count" }
            over_limit: { $ref: "#/components/schemas/Count" }
            unsolvable: { $ref: "#/components/schemas/Count" }
            invalid: { $ref: "#/components/schemas/Count" }
            failed: { $ref: "#/components/schemas/Count" }
            canceled: { $ref: "#/components/schemas/Count" }
        malformed: { type: integer, description: Invalid jobs in the input whether finished or not. }
        histogram:
          type: array
          description: The jobs that have a path of min to max moves.
          items:
            type: object
            additionalProperties: false
            required: [min, max, jobs]
            properties:
              min: { $ref: "#/components/schemas/Count" }
              max: { $ref: "#/components/schemas/Count" }
              jobs: { $ref: "#/components/schemas/Count" }
        priority: { type: string }
        max_states: { $ref: "#/components/schemas/Count" }
        no_keys: { type: boolean, description: Its jobs have no result keys in Redis. }
        created_at: { type: string, format: date-time }
        ended_at: { type: string, format: date-time }
        expires_at: { type: string, format: date-time }
        jobs_per_second: { type: number, description: The recent rate; the overall one once the batch has ended. }
        seconds_left: { type: number }
        stalled: { type: string, description: Why the batch is not moving. }
        warnings: { type: array, items: { type: string }, maxItems: 100, description: Only in the reply to an upload. }

    Result:
      type: object
      description: With its puzzle, it also has the numbers of its kind, such as a rectangle's height.
      required: [id, status]
      properties:
        id: { type: string }
        kind: { type: string }
        name: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        moves: { $ref: "#/components/schemas/Count" }
        path: { type: string, description: "A letter for each move, or words with spaces between them: B+1 A+4." }
        paths:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: With count_paths, the number of shortest move sequences. The maximum means that many or more.
        error: { type: string }
        source: { type: string, example: "levels.txt:177" }
        grid: { type: array, items: { type: string } }
        max_moves: { $ref: "#/components/schemas/Count" }
        meta: { description: What the input had under meta or in unknown fields., nullable: true }

    Verdict:
      type: object
      additionalProperties: false
      required: [name, meta, correct, reason, expected_moves, expected_status, number, score, path]
      properties:
        name: { type: string, nullable: true }
        meta: { description: What the line had under meta., nullable: true }
        correct: { type: boolean }
        reason:
          type: string
          enum:
            [ok, illegal_move, does_not_win, not_shortest, wrong_count, wrong_verdict, missing, malformed, undecided]
        expected_moves: { type: integer, nullable: true, description: The fewest moves; null without a solution. }
        expected_status: { $ref: "#/components/schemas/Status" }
        number: { type: integer, minimum: 1, description: The line's place among those that are not blank. }
        score:
          type: number
          minimum: 0
          maximum: 1
          description: 1 if correct; the fewest moves over the attempt's, for a longer path that wins; else 0.
        path: { type: string, nullable: true, description: The attempt's moves as they were understood. }
        detail: { type: string, description: What is wrong. }
        answer_meta: { description: The attempt's other fields. }

    Overview:
      type: object
      additionalProperties: false
      required: [workers, backlog]
      properties:
        workers:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, host, pid, started_at, concurrency, busy, jobs, jobs_per_second]
            properties:
              id: { type: string }
              host: { type: string }
              pid: { type: integer }
              started_at: { type: string, format: date-time }
              concurrency: { type: integer }
              busy: { type: integer, description: Chunks in hand. }
              jobs: { type: integer, description: Finished since it started. }
              jobs_per_second: { type: number }
        backlog:
          type: object
          additionalProperties: false
          required: [jobs, seconds, oldest_seconds]
          properties:
            jobs: { type: integer }
            seconds: { type: number, description: How long the jobs take at the recent rate; 0 if there is none. }
            oldest_seconds: { type: number }
        stalled: { type: string, description: Why no batch can move. }

    Problem:
      type: object
      additionalProperties: false
      required: [title, status, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
