#include "app/training_options.h"

#include "app/console.h"
#include "app/options.h"

namespace histolens {

void addRunOptions(CLI::App& command, RunOptions& options)
{
    command.add_option("--steps", options.steps, "Batches to learn from")
        ->check(CLI::Range(1, 100'000'000))
        ->capture_default_str();
    command.add_option("--batch", options.batch, "Windows in a batch")
        ->check(CLI::Range(2, 4096))
        ->capture_default_str();
    addNumber(command, "--rate", options.rate, 1e-9, 1e6, "The learning rate (default: the recipe's)");
    command.add_flag("--resume", options.resumes, "Continue from the checkpoint of the same command, if there is one");
    command.add_option("--seed", options.seed, "Seed of all random choices")->capture_default_str();
    addPrecision(command, options.precision);
    addChoice<Device>(command, "--device", options.device,
                      {{"auto", Device::Auto}, {"cpu", Device::Cpu}, {"cuda", Device::Cuda}},
                      "Where the network trains");
    addThreads(command, options.threads);
}

void addTruthOptions(CLI::App& command, TruthOptions& options)
{
    addText(command, "--slides", options.slides, "A folder of slides")->type_name("DIR");
    addText(command, "--annotations", options.annotations, "A folder or zip archive of files named after the slides")
        ->type_name("DIR");
    addText(command, "--reference", options.reference, "A table that says which slides are Tumor and which Normal")
        ->type_name("CSV");
    addText(command, "--workspace", options.workspace, "A workspace whose slides, annotations and reviews to use")
        ->type_name("DIR");
    for (const auto& [name, role] :
         {std::pair<std::string, Role>("tumour", Role::Tumour), {"normal", Role::Normal}, {"ignore", Role::Ignore}}) {
        const auto take = [&options, role](const std::vector<std::string>& classes) {
            for (const std::string& one : classes) {
                options.roles.insert(QString::fromStdString(one), role);
            }
        };
        command
            .add_option_function<std::vector<std::string>>(
                "--" + name + (role == Role::Tumour ? ",--tumor" : ""), take,
                role == Role::Ignore ? "Annotation classes that say nothing" : "Annotation classes that mean " + name)
            ->type_name("CLASS");
    }
}

TrainingHooks consoleHooks()
{
    return {.onNote = printNotice, .onPoint = [](const TrainingPoint& point) {
                const auto part = [](const char* name, std::optional<double> value) {
                    return value ? QString(", %1 %2").arg(name).arg(*value, 0, 'f', 4) : QString();
                };
                if (point.isMilestone) {
                    printNotice(QString("step %1").arg(point.step) + part("loss", point.losses.main) +
                                part("contrastive loss", point.losses.contrastive) +
                                part("validation AUC", point.validationAuc));
                }
            }};
}

void printTrained(bool json, const Model& model)
{
    QJsonObject result = model.provenance;
    result["model"] = model.path;
    printResult(json, result,
                QString("Wrote %1, from step %2.").arg(model.path, QString::number(result["kept_step"].toInt())));
}

} // namespace histolens
