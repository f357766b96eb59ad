#pragma once

#include <QByteArray>
#include <deque>
#include <map>
#include <vector>

namespace histolens {

/// A Python pickle as inert data: what it would call is only written down.
class Pickle {
public:
    struct Node {
        enum Kind : std::uint8_t { Other, Number, Text, List, Dict, Name, Call, Persistent };

        Kind kind = Other;
        qint64 number = 0;
        QByteArray text;                              ///< for a Name or a Call, "module name"
        std::vector<Node*> items;                     ///< of a list; a call's arguments; the parts of a persistent id
        std::vector<std::pair<Node*, Node*>> entries; ///< of a dictionary, or set on a call's result
        Node* state = nullptr;
    };

    /// Reads one pickle off the front of `data`. Throws Error with the cause.
    explicit Pickle(QByteArrayView& data);

    /// Nodes can refer to each other in circles.
    const Node& root() const { return *m_stack.back(); }

private:
    QByteArrayView take(qint64 count);
    qint64 takeNumber(int bytes, bool isSigned = false);
    QByteArray takeLine();
    void push(Node node);
    Node* pop();
    Node& top();
    std::vector<Node*> popCount(std::size_t count);
    std::vector<Node*> popToMark();
    void setItems(const std::vector<Node*>& pairs);
    bool readValue(uchar code);
    bool readCollection(uchar code);
    bool readReference(uchar code);

    QByteArrayView m_data;
    std::deque<Node> m_nodes;
    std::vector<Node*> m_stack;
    std::vector<std::size_t> m_marks;
    std::map<qint64, Node*> m_memo;
};

} // namespace histolens
