#pragma once

#include "core/roi/export_rois.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/session/slide_document.h"

#include <QThreadPool>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace histolens {

class NumberBox;

/// Asks how to export a slide's regions, and shows what that would write.
class RoiDialog : public FormDialog {
public:
    RoiDialog(QWidget& parent, const SlideDocument& document);
    ~RoiDialog() override;

    const RoiSource& source() const { return m_source; }
    RoiOptions options() const;
    QString folder() const;

    void accept() override;

private:
    void addFolderField();
    void addClassList(const SlideDocument& document);
    void preview();

    RoiSource m_source;
    QLineEdit* m_folder = nullptr;
    QComboBox* m_cut = nullptr;
    QSpinBox* m_tileSide = nullptr;
    QSpinBox* m_coverage = nullptr;
    NumberBox* m_scale = nullptr;
    QComboBox* m_format = nullptr;
    QListWidget* m_classes = nullptr;
    QCheckBox* m_masks = nullptr;
    QCheckBox* m_blanks = nullptr;
    QCheckBox* m_namesSlide = nullptr;
    QLabel* m_preview = nullptr;
    bool m_overwrites = false;
    std::stop_source m_stop; ///< of the preview that is being made
};

} // namespace histolens
