package subject;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableScheduling;
import solocron.spring.Solocron;

/** The application that tests/sdk/README.md describes. */
@EnableScheduling
@SpringBootApplication(proxyBeanMethods = false)
public class Subject {
    public static void main(String[] arguments) throws IOException {
        SpringApplication application = new SpringApplication(Subject.class);
        application.setDefaultProperties(properties());
        Solocron solocron = application.run().getBean(Solocron.class);
        Events.write("up", Map.of());
        new Requests(solocron).serve();
    }

    private static Map<String, Object> properties() {
        Map<String, Object> properties = new HashMap<>();
        properties.put("spring.application.name", "subject");
        properties.put("spring.lifecycle.timeout-per-shutdown-phase", "${SUBJECT_GRACE_MS:30000}ms");
        properties.put("solocron.url", "${SUBJECT_URL}");
        properties.put("solocron.namespace", "${SUBJECT_NAMESPACE}");
        properties.put("solocron.password", "${SUBJECT_PASSWORD:}");
        properties.put("solocron.node-name", "${SUBJECT_NAME:}");
        properties.put("solocron.jobs.report.params.text.default", "nothing");
        properties.put("solocron.jobs.brief.lease", "4s");
        for (String job : new String[] {"hold", "hurried", "brief", "stubborn"}) {
            properties.put("solocron.jobs." + job + ".params.gate.pattern", ".+");
        }
        if (System.getenv("SUBJECT_WRONG_KEY") != null) {
            properties.put("solocron.jobs.report.colour", "red");
        }
        return properties;
    }
}
