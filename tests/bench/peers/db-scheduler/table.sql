-- The columns and indexes that db-scheduler asks for. Its index for priorities is left out, since they are off.
CREATE TABLE scheduled_tasks (
    task_name text,
    task_instance text,
    PRIMARY KEY (task_name, task_instance),
    execution_time timestamptz NOT NULL,
    version bigint NOT NULL,
    picked boolean NOT NULL,
    picked_by text,
    last_heartbeat timestamptz,
    last_success timestamptz,
    last_failure timestamptz,
    consecutive_failures integer,
    priority smallint,
    task_data bytea
);
CREATE INDEX ON scheduled_tasks (execution_time);
CREATE INDEX ON scheduled_tasks (last_heartbeat);
