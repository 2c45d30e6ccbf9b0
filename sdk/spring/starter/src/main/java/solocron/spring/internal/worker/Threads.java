package solocron.spring.internal.worker;

/** The starter's threads are daemons, so that a method which ignores its stop does not keep the JVM alive. */
final class Threads {
    private Threads() {}

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        return thread;
    }

    static Thread startDaemon(String name, Runnable body) {
        Thread thread = daemon(name, body);
        thread.start();
        return thread;
    }
}
