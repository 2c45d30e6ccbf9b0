package solocron.spring.internal.methods;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;

/**
 * Waits for the future or publisher that a method returned. A stop cancels neither: a cancelled one does not tell when
 * its work has ended, so the lease could be freed under it.
 */
final class Results {
    private Results() {}

    static void await(Object result) throws Throwable {
        if (result instanceof CompletionStage<?> stage) {
            awaitFuture(stage.toCompletableFuture());
        } else if (result instanceof Future<?> future) {
            awaitFuture(future);
        } else {
            ReactiveAdapter adapter =
                    ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass());
            if (adapter != null) {
                awaitFuture(Drain.subscribe(adapter, result));
            }
        }
    }

    private static void awaitFuture(Future<?> future) throws Throwable {
        while (true) {
            try {
                future.get();
                return;
            } catch (ExecutionException failure) {
                throw failure.getCause();
            } catch (InterruptedException stop) {
                // The work goes on in another thread, and so must the run.
            }
        }
    }

    /** A class of its own, since an application may lack Reactive Streams. */
    private static final class Drain implements Subscriber<Object> {
        private final CompletableFuture<Void> done = new CompletableFuture<>();

        static Future<Void> subscribe(ReactiveAdapter adapter, Object publisher) {
            Drain drain = new Drain();
            adapter.toPublisher(publisher).subscribe(drain);
            return drain.done;
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(Object ignored) {}

        @Override
        public void onError(Throwable failure) {
            done.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            done.complete(null);
        }
    }
}
