package solocron.spring.internal.boot;

import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The fields' comments are what editors show. */
@ConfigurationProperties("solocron")
public class SolocronProperties {
    public enum Scope {
        /** Methods with SolocronJob, and scheduled methods with SchedulerLock. */
        ANNOTATED,
        /** Every scheduled method as well. */
        ALL
    }

    /** Whether to start a node. If not, Spring fires every scheduled method itself, in each copy of the application. */
    private boolean enabled = true;

    /**
     * URL of the Redis. By default, that of spring.data.redis (its url, host, port, database, username, password,
     * ssl.enabled, sentinel.* and first cluster node), or else of SOLOCRON_REDIS_URL or config.toml.
     */
    private String url;

    /** Password of the Redis, in place of the URL's. */
    private String password;

    /** Namespace of the cluster's keys in Redis. */
    private String namespace;

    /** Name of this copy's node. By default, the host's name and spring.application.name. */
    private String nodeName;

    /** Path of the solocron program. By default, the one that a solocron-node jar carries, or else the one on the PATH. */
    private String binary;

    /** Which scheduled methods become jobs. */
    private Scope scope = Scope.ANNOTATED;

    /** Further options of "solocron node", such as --slots=16 or --label=role=batch. */
    private List<String> arguments = new ArrayList<>();

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public String getUrl() {
        return url;
    }

    public void setUrl(String url) {
        this.url = url;
    }

    public String getPassword() {
        return password;
    }

    public void setPassword(String password) {
        this.password = password;
    }

    public String getNamespace() {
        return namespace;
    }

    public void setNamespace(String namespace) {
        this.namespace = namespace;
    }

    public String getNodeName() {
        return nodeName;
    }

    public void setNodeName(String nodeName) {
        this.nodeName = nodeName;
    }

    public String getBinary() {
        return binary;
    }

    public void setBinary(String binary) {
        this.binary = binary;
    }

    public Scope getScope() {
        return scope;
    }

    public void setScope(Scope scope) {
        this.scope = scope;
    }

    public List<String> getArguments() {
        return arguments;
    }

    public void setArguments(List<String> arguments) {
        this.arguments = arguments;
    }
}
