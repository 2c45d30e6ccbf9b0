-- Leaves the instances 0 to :jobs - 1 of Node.java's task.
DELETE FROM scheduled_tasks WHERE task_instance::integer >= :jobs;

INSERT INTO scheduled_tasks (task_name, task_instance, execution_time, version, picked)
SELECT 'note', job, date_trunc('second', now()) + interval '1 second', 1, false
FROM generate_series(0, :jobs - 1) AS job
ON CONFLICT DO NOTHING;

-- Autovacuum would not come in time to clear the last load's dead rows, or to give the planner the new size.
VACUUM ANALYZE scheduled_tasks;
